import { checkpoint } from "../../../base/limits";
import type { CtlFormula } from "../../../ir/formula";
import { type Machine, NO_MOVER, Status } from "../../../machine/machine";
import type { Fairness, Path, Search, SearchSettings } from "../../../machine/search";
import { StateSequence } from "../../../machine/state-sequence";
import type { BreadthFirstSearch } from "../../../search/bfs/breadth-first";
import { type Analysis, RecordingSearch } from "../../../search/bfs/recording-search";
import { Goals } from "../../../search/goals";
import { type GraphSource, lassoOf, statesAlong } from "../../../search/graph/lasso";
import type { StateGraph } from "../../../search/graph/state-graph";
import { SlicedSearch } from "../../../search/strategy";
import { Budget } from "../../../store/memory";
import type { StateStore } from "../../../store/state-store";
import { CANNOT_START, explain, FAULTY_ATOM, type Truth } from "../../ctl/explanation";
import { NormalForm, type Subformula } from "../../ctl/normal-form";
import { type Evidence, findEvidence } from "./evidence";
import { LABELLING_BYTES_PER_EDGE, LABELLING_BYTES_PER_NODE, Labelling, type Structure, type Task } from "./labelling";

/** Formulas whose atoms are the machine's probes. */
export interface CtlQuestions {
  readonly formulas: readonly CtlFormula[];
  readonly atomTexts: readonly string[];
  readonly fairness: Fairness;
}

export interface CtlAnswer {
  readonly kind: Truth;
  /** The counterexample or witness. A formula that holds without resting on any path has none. */
  readonly path?: Path;
  readonly account: string;
}

/** A machine without a never claim has one initial state. */
const START = 0;

/**
 * Records the whole graph of a machine that has no never claim and keeps all branching, and labels it. A formula that
 * part of the graph decides is answered sooner. Findings are by the formula's index.
 */
export function createCtlSearch(
  machine: Machine,
  questions: CtlQuestions,
  settings: SearchSettings,
): Search<CtlAnswer> {
  const analysis = new CtlAnalysis(machine, questions);
  const budget = new Budget(settings.maxBytes, settings.memory, settings.lentBytes);
  return new SlicedSearch(
    analysis.answers,
    settings.limits,
    () => new RecordingSearch(machine, new Goals(machine, 0), settings, budget, analysis),
  );
}

class CtlAnalysis implements Analysis {
  readonly answers = new Map<number, CtlAnswer>();
  readonly onlyMayCycle = false;
  readonly movers: boolean;
  readonly bytesPerState: number;
  readonly bytesPerEdge = LABELLING_BYTES_PER_EDGE;
  private readonly sides: readonly { readonly holds: Subformula; readonly fails: Subformula }[];

  constructor(
    private readonly machine: Machine,
    private readonly questions: CtlQuestions,
  ) {
    const form = new NormalForm();
    this.sides = questions.formulas.map((formula) => ({
      holds: form.of(formula, true),
      fails: form.of(formula, false),
    }));
    this.movers = questions.fairness !== "none";
    this.bytesPerState = LABELLING_BYTES_PER_NODE + 2 * form.count + machine.code.probeCount;
  }

  *analyse(graph: StateGraph, { store, levels }: BreadthFirstSearch, complete: boolean): Task<boolean> {
    const { answers, sides, machine, questions } = this;
    const structure = this.evaluateAtoms(graph, store, complete);
    const labelling = new Labelling(structure);
    const source = { machine, graph, fairness: questions.fairness, stateOf: (node: number) => store.copyOf(node) };
    for (const [index, { holds, fails }] of sides.entries()) {
      if (answers.has(index)) continue;
      if (graph.size === 0) {
        const path = { states: new StateSequence(store.words) };
        if (complete) answers.set(index, { kind: "fails", path, account: CANNOT_START });
      } else if ((yield* labelling.label(holds))[START]) {
        answers.set(index, yield* this.answer("holds", labelling, holds, source));
      } else if ((yield* labelling.label(fails))[START]) {
        answers.set(index, yield* this.answer("fails", labelling, fails, source));
      } else if (complete && structure.faulty) {
        const path = { states: levels.pathTo(structure.faulty.indexOf(1)) };
        answers.set(index, { kind: "faulty", path, account: FAULTY_ATOM });
      }
    }
    return answers.size === sides.length;
  }

  private evaluateAtoms(graph: StateGraph, store: StateStore, complete: boolean): Structure {
    const { machine } = this;
    const atoms = Array.from({ length: machine.code.probeCount }, () => new Uint8Array(graph.size));
    let faulty: Uint8Array | undefined;
    for (let node = 0; node < graph.size; node++) {
      checkpoint();
      if (!graph.isRecorded(node)) continue;
      machine.status[0] = 0;
      const offset = store.load(node, 0);
      const values = machine.probe(store.loaded, offset);
      for (let atom = 0; atom < atoms.length; atom++) atoms[atom][node] = values[atom] === 0 ? 0 : 1;
      if (machine.status[0] & Status.RunTimeError) {
        faulty ??= new Uint8Array(graph.size);
        faulty[node] = 1;
      }
    }
    return { graph, complete, fairness: this.questions.fairness, atoms, faulty };
  }

  private *answer(
    kind: "holds" | "fails",
    labelling: Labelling,
    subformula: Subformula,
    source: GraphSource,
  ): Task<CtlAnswer> {
    const evidence = yield* findEvidence(labelling, subformula, START);
    const account = explain(evidence, this.questions.atomTexts, this.questions.fairness);
    if (kind === "holds" && evidence.stages.length === 0) return { kind, account };
    return { kind, account, path: pathOf(evidence, source) };
  }
}

function pathOf({ stem, cycle }: Evidence, source: GraphSource): Path {
  const states = statesAlong(source, stem);
  if (!cycle) return { states };
  const lasso = lassoOf(source, states, cycle);
  if (cycle.edges.length > 0) return lasso;
  return { ...lasso, states: states.concat(states.slice(states.length - 1)), movers: lasso.movers?.concat(NO_MOVER) };
}
