import { grouped } from "../../base/grouped";
import { createStepper } from "../../compile/stepper/stepper";
import type { Move, Snapshot, Stepper, StepState } from "../../compile/stepper/types";
import type { Model } from "../../ir/model";
import { changesBetween, NOTHING } from "../../trace/changes";
import { isFailure, isValidEnd } from "../../trace/choices";
import { Names, statementOf } from "../../trace/names";
import { placeName } from "./automata";
import type { Drawing, DrawnEdge, DrawnNode } from "./drawing";
import { markedPlaces } from "./net";

export type StateGraph =
  { readonly kind: "drawn"; readonly drawing: Drawing } | { readonly kind: "refused"; readonly reason: string };

/** Bounds the time and memory that atomic sequences take, whose inner states are not counted as states. */
const STEPS_PER_STATE = 200;
const WORDS_PER_STEP = 64;
/** An atomic sequence is named by its first statements. */
const MAX_STATEMENTS = 4;

interface Step {
  readonly lines: readonly string[];
  /** Undefined after a run-time error. */
  readonly next: StepState | undefined;
  readonly failure: string | undefined;
}

/** The unreduced state graph, with an atomic sequence as one edge. Claims take no part. */
export function drawStateGraph(model: Model, maxStates: number): StateGraph {
  const stepper = createStepper(model);
  const start = stepper.initial();
  if (isFailure(start)) return { kind: "refused", reason: `there is no initial state: ${start.message}` };
  return new Explorer(stepper, start, maxStates).explore(model);
}

class Explorer {
  private readonly states: StepState[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly maxSteps: number;
  private steps = 0;

  constructor(
    private readonly stepper: Stepper,
    private readonly start: StepState,
    private readonly maxStates: number,
  ) {
    this.maxSteps = STEPS_PER_STATE * maxStates;
  }

  explore(model: Model): StateGraph {
    const edges: DrawnEdge[] = [];
    const failures = new Map<number, string[]>();
    const isStuck: boolean[] = [];
    this.numberOf(this.start);
    for (const [from, state] of this.states.entries()) {
      const { moves } = this.stepper.moves(state);
      isStuck.push(moves.length === 0);
      for (const { lines, next, failure } of moves.flatMap((move) => this.stepsFrom(move))) {
        if (failure) failures.set(from, [...(failures.get(from) ?? []), `✗ ${failure}`]);
        if (next) edges.push({ from, to: this.numberOf(next), lines });
      }
      const excess =
        this.states.length > this.maxStates
          ? `${grouped(this.maxStates)} states; make it smaller, raise --max-states or draw its ${model.net ? "--net" : "--automata"}`
          : this.steps > this.maxSteps &&
            `${grouped(this.maxSteps)} steps, counting those inside atomic sequences; --max-states raises this limit too`;
      if (excess) return { kind: "refused", reason: `the model has more than ${excess}` };
    }

    const snapshots = this.states.map((state) => this.stepper.snapshot(state));
    const nodes = describe(model, snapshots).map((lines, at): DrawnNode => {
      const faults = isStuck[at] && !isValidEnd(snapshots[at]) ? ["✗ deadlock"] : [...new Set(failures.get(at))];
      return { lines: [...faults, ...lines], look: faults.length > 0 ? "fault" : isStuck[at] ? "final" : "plain" };
    });
    return { kind: "drawn", drawing: { title: model.files[0].path, start: 0, nodes, edges } };
  }

  private numberOf(state: StepState): number {
    const key = state.words.join();
    const number = this.numbers.get(key) ?? this.states.push(state) - 1;
    this.numbers.set(key, number);
    return number;
  }

  /** Follows a move until its process gives up control. */
  private stepsFrom(first: Move): Step[] {
    const ends: Step[] = [];
    const seen = new Set<string>();
    const pending = [extended({ lines: [], next: undefined, failure: undefined }, first)];
    for (let step = pending.pop(); step && this.steps <= this.maxSteps; step = pending.pop()) {
      const { next } = step;
      this.steps += Math.ceil((next?.words.length ?? 1) / WORDS_PER_STEP);
      const key = `${next?.control} ${step.failure} ${next?.words.join()}`;
      if (seen.has(key)) continue;
      seen.add(key);
      const onward = next && this.stepper.moves(next);
      if (!onward?.exclusive) ends.push(step);
      else for (const move of onward.moves.toReversed()) pending.push(extended(step, move));
    }
    return ends;
  }
}

function extended({ lines, failure }: Step, move: Move): Step {
  const texts = [move, ...(move.partner ? [move.partner] : [])]
    .map(statementOf)
    .map(({ process, pid, text }) => (move.transition.action.kind === "fire" ? text : `${process}[${pid}]: ${text}`));
  const longer = lines.length < MAX_STATEMENTS ? [...lines, ...texts] : [...lines.slice(0, MAX_STATEMENTS), "…"];
  return { lines: longer, next: move.next, failure: failure ?? move.failure?.message };
}

/** What is the same in every state is left out, and so are a net's empty places. */
function describe(model: Model, snapshots: readonly Snapshot[]): string[][] {
  if (model.net) return snapshots.map(markedPlaces);
  const names = new Names(model);
  const all = snapshots.map((state) => [
    ...changesBetween(NOTHING, state, names).map(
      ({ kind, name, value, pid }) =>
        `${kind === "variable" && pid !== undefined ? names.local(name, pid, state) : name} = ${value}`,
    ),
    ...state.processes.map(({ type, location }, pid) => `${type.name}[${pid}] at ${placeName(type, location)}`),
  ]);
  const uses = new Map<string, number>();
  for (const line of all.flat()) uses.set(line, (uses.get(line) ?? 0) + 1);
  return all.map((lines) => lines.filter((line) => all.length === 1 || uses.get(line) !== all.length));
}
