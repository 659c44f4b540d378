import { checkpoint } from "../../base/limits";
import { applyBinary, applyUnary } from "../../ir/arithmetic";
import type { Expression } from "../../ir/expression";
import type { Model, ProcessType, Transition } from "../../ir/model";
import { type Condition, distanceTo, enabledTransitions, fire, isEnabled, type Marking, type Net } from "../../ir/net";
import { TOO_MANY_TOKENS } from "../lower/faults";
import type { Choice, Failure, Move, Moves, Snapshot, Stepper, StepState, Walker } from "./types";

const OVERFLOW: Failure = { kind: "run-time error", message: TOO_MANY_TOKENS.describe(0) };

/** The words of a state are its marking as doubles. */
function markingOf({ words }: StepState): Float64Array {
  return new Float64Array(words.buffer, words.byteOffset, words.length / 2);
}

function stateOf(marking: Float64Array): StepState {
  return { words: new Int32Array(marking.buffer), control: 0 };
}

/** Fires in place. */
function failureOf({ transitions, ceilings }: Net, id: number, marking: Float64Array): Failure | undefined {
  fire(transitions[id], marking);
  const fits = transitions[id].every(
    ({ place }) => marking[place] >= 0 && marking[place] <= (ceilings?.[place] ?? Number.MAX_SAFE_INTEGER),
  );
  return fits ? undefined : OVERFLOW;
}

/** Most of a state's moves are not taken, so the marking after one is made only when it is asked for. */
class Firing implements Move {
  readonly pid = 0;
  readonly channel = 0;
  readonly values = [];
  private outcome: StepState | Failure | undefined;

  constructor(
    private readonly net: Net,
    private readonly before: Float64Array,
    readonly type: ProcessType,
    readonly transition: Transition,
  ) {}

  get next(): StepState | undefined {
    if (!this.outcome) {
      const marking = this.before.slice();
      this.outcome = failureOf(this.net, this.transition.id, marking) ?? stateOf(marking);
    }
    return "words" in this.outcome ? this.outcome : undefined;
  }

  get failure(): Failure | undefined {
    return this.next ? undefined : OVERFLOW;
  }
}

function enabledIn(net: Net, marking: Marking): number[] {
  checkpoint(1 + (net.transitions.length >> 6));
  return enabledTransitions(net, marking);
}

/** Following a run needs only one of them at each step. */
class Firings implements Moves {
  readonly exclusive = false;
  private all: readonly Move[] | undefined;

  constructor(
    private readonly net: Net,
    private readonly marking: Float64Array,
    private readonly type: ProcessType,
  ) {}

  get moves(): readonly Move[] {
    const { net, marking, type } = this;
    this.all ??= enabledIn(net, marking).map((id) => new Firing(net, marking, type, type.transitions[id]));
    return this.all;
  }

  find({ pid, transition, partner, upTo }: Choice): Move | undefined {
    const { net, marking, type } = this;
    checkpoint(1 + (marking.length >> 8));
    const arcs = pid === 0 && !partner && upTo === undefined ? net.transitions[transition] : undefined;
    return arcs && isEnabled(arcs, marking) ? new Firing(net, marking, type, type.transitions[transition]) : undefined;
  }
}

function evaluator(expression: Expression, atoms: ReadonlyMap<Expression, Condition>): (marking: Marking) => number {
  const condition = atoms.get(expression);
  if (condition) {
    const distance = distanceTo(condition);
    return (marking) => Number(distance(marking) === 0);
  }
  if (expression.kind === "constant") return () => expression.value;
  if (expression.kind === "unary") {
    const operand = evaluator(expression.operand, atoms);
    return (marking) => applyUnary(expression.operator, operand(marking));
  }
  if (expression.kind !== "binary") throw new Error("a probe of a net must be made of its properties' atoms");
  const [left, right] = [evaluator(expression.left, atoms), evaluator(expression.right, atoms)];
  return (marking) => applyBinary(expression.operator, left(marking), right(marking)) ?? 0;
}

/** The firing rule itself. It shares no code with the engines, and counts tokens beyond 32 bits. */
export class NetStepper implements Stepper {
  private readonly probes: readonly ((marking: Marking) => number)[];

  constructor(
    private readonly model: Model,
    private readonly net: Net,
    probes: readonly Expression[] = [],
  ) {
    const atoms = new Map<Expression, Condition>();
    for (const property of model.properties) {
      for (const { expression, condition } of "atoms" in property ? property.atoms : []) {
        if (condition) atoms.set(expression, condition);
      }
    }
    this.probes = probes.map((probe) => evaluator(probe, atoms));
  }

  initial(): StepState {
    return stateOf(Float64Array.from(this.net.initial));
  }

  moves(state: StepState): Moves {
    return new Firings(this.net, markingOf(state), this.model.processTypes[0]);
  }

  walk<Result>(state: StepState, use: (walker: Walker) => Result): Result {
    const [marking, [type]] = [markingOf(state).slice(), this.model.processTypes];
    const walker = {
      kind: "fire" as const,
      actor: { pid: 0, type, transition: type.transitions[0] },
      partner: undefined,
      values: [],
      hasFailed: false,
      state: () => stateOf(marking.slice()),
      step: (_: number, fraction: number): boolean => {
        const enabled = enabledIn(this.net, marking);
        if (enabled.length === 0) return false;
        const id = enabled[Math.floor(fraction * enabled.length)];
        walker.actor = { pid: 0, type, transition: type.transitions[id] };
        walker.hasFailed = failureOf(this.net, id, marking) !== undefined;
        return true;
      },
    };
    return use(walker);
  }

  snapshot(state: StepState): Snapshot {
    const [marking, [type]] = [markingOf(state), this.model.processTypes];
    const globals = new Map(this.model.globals.variables.map((variable) => [variable, [marking[variable.id]]]));
    return { globals, processes: [{ type, location: 0, priority: 1, locals: new Map() }], channels: [] };
  }

  probe(state: StepState): number[] {
    const marking = markingOf(state);
    return this.probes.map((probe) => probe(marking));
  }

  claimSteps(): [] {
    return [];
  }

  claimState(): [] {
    return [];
  }
}
