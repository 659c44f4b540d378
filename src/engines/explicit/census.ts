import { checkpoint, UNLIMITED, within } from "../../base/limits";
import { DEFAULT_MEMORY } from "../../base/memory";
import { type Compiled, Compiler } from "../../compile/compiler";
import { Events } from "../../compile/lower/events";
import { PromelaSource } from "../../compile/lower/promela-source";
import { simplify } from "../../compile/simplify/simplify";
import type { SystemSource } from "../../compile/source";
import type { Model } from "../../ir/model";
import type { Machine } from "../../machine/machine";
import type { SearchEnd, SearchSettings } from "../../machine/search";
import { BreadthFirstSearch } from "../../search/bfs/breadth-first";
import { Goals } from "../../search/goals";
import { SlicedSearch, type Steps } from "../../search/strategy";
import { Budget } from "../../store/memory";
import { type Census, Tally } from "../../system/census";
import type { Verification } from "../result";
import type { ExplicitOptions } from "./options";
import { resultOf, verdictWithoutFinding } from "./results";
import { runJob } from "./session";
import { compilerOptionsOf } from "./settings";

const STATES_BETWEEN_PAUSES = 4096;

/**
 * Shows each stored state to a visitor, once. The search itself may expand a state twice, or in any thread, so this
 * thread goes through the new states between the search's rounds.
 */
class VisitingSearch extends BreadthFirstSearch {
  private visited = 0;

  constructor(
    machine: Machine,
    settings: SearchSettings,
    private readonly visit: (state: Int32Array) => void,
  ) {
    super(machine, new Goals(machine, 0), settings, new Budget(settings.maxBytes, settings.memory, settings.lentBytes));
  }

  override *run(): Steps<SearchEnd> {
    const steps = super.run();
    for (;;) {
      const step = steps.next();
      if (step.done || step.value === undefined) yield* this.catchUp();
      if (step.done) return step.value;
      yield step.value;
    }
  }

  private *catchUp(): Steps<void> {
    const { store } = this;
    for (; this.visited < store.roots.idCount; this.visited++) {
      if (this.visited % STATES_BETWEEN_PAUSES === 0) yield;
      if (!store.roots.isHole(this.visited)) this.visit(store.copyOf(this.visited));
    }
  }
}

/** Surveys every state of a system. Of its events, those below `counted` are counted and the others only noted. */
function surveyStates(
  source: SystemSource,
  counted: number,
  check: string,
  options: ExplicitOptions,
): Promise<Verification> {
  const { variables, eventCount } = source.system;
  const marks = new Uint8Array(DEFAULT_MEMORY.allocate(eventCount));
  let tally = new Tally(variables, marks);
  function search(machine: Machine, settings: SearchSettings, { codec }: Compiled): SlicedSearch<never> {
    const own = new Tally(variables, marks);
    const visit = (state: Int32Array): void => {
      checkpoint();
      if (counted > 0) {
        marks.fill(0, 0, counted);
        checkpoint(machine.expandFully(state, 0, 0));
        own.takeMarks(counted);
      }
      own.add(codec.decode(state, true));
      // A search that starts again has seen less at first.
      if (own.states >= tally.states) tally = own;
    };
    return new SlicedSearch(
      new Map<number, never>(),
      settings.limits,
      () => new VisitingSearch(machine, settings, visit),
    );
  }
  // It is most wanted when a limit has been reached, and `MAX_VALUES` keeps it brief.
  const census = (): Census | undefined => within(UNLIMITED, () => source.census?.(tally));
  return runJob(
    {
      checks: [check],
      compiler: new Compiler(source, { ...compilerOptionsOf(options), marks, marksAlways: true }),
      search,
      conclude: (outcome) => ({
        results: [{ ...resultOf(check, verdictWithoutFinding(outcome), outcome, []), notes: [], census: census() }],
        warnings: [],
      }),
    },
    options,
  );
}

export function takeCensus(model: Model, check: string, options: ExplicitOptions): Promise<Verification> {
  const source = new PromelaSource(simplify(model, { observed: [], reduce: false }), { marksLengths: true });
  // A net's census has only the ranges of its places.
  return surveyStates(source, model.net ? 0 : new Events(model).ofTransitions, check, options);
}
