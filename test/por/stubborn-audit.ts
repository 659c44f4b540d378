import { Compiler } from "../../src/compile/compiler";
import { PromelaSource } from "../../src/compile/lower/promela-source";
import { simplify } from "../../src/compile/simplify/simplify";
import { closedSource, type SystemSource } from "../../src/compile/source";
import { type Machine, Status } from "../../src/machine/machine";
import { createMachine } from "../../src/machine/runtime";
import { ALL_GROUPS } from "../../src/machine/stubborn-sets";
import { assign, choice, END, step, take, when } from "../../src/system/command";
import { binary, constant, joined, not, read, type Term, ZERO } from "../../src/system/term";
import { VariableTable } from "../../src/system/variable";
import { Dice } from "../../tools/crosscheck/generate/dice";
import { onSoundMachine } from "../support/explore";
import { load } from "./behaviour";
import type { Sample } from "./dense-models";

const MAX_STATES = 1500;
const GOALS = [Status.Failed, Status.RunTimeError, Status.FirstInvariant, Status.FirstInvariant << 1];

export interface Audit {
  readonly states: number;
  /** The states with fewer successors than without stubborn sets. */
  readonly reduced: number;
  readonly flaw?: string;
}

interface Expansion {
  readonly successors: readonly number[];
  readonly status: number;
}

/** The number of steps from each state to one of the targets. */
function distancesTo(targets: readonly number[], predecessors: readonly number[][]): Map<number, number> {
  const distances = new Map(targets.map((state) => [state, 0]));
  for (const [state, distance] of distances)
    for (const earlier of predecessors[state]) if (!distances.has(earlier)) distances.set(earlier, distance + 1);
  return distances;
}

/**
 * Holds the set of every reachable state to what the search relies on. It leads one step nearer to each deadlock. It
 * leads nearer to each other goal too, or else asks for the proviso and leads no further away.
 */
function audit(machine: Machine, keepsDeadlocks: boolean): Audit | undefined {
  const { words } = machine.code;
  const plain = createMachine(machine.code);
  if (!plain.stubbornSets) return undefined;
  plain.stubbornSets.choose = () => ALL_GROUPS;
  const states: Int32Array[] = [];
  const numbers = new Map<string, number>();
  const expansion = ({ successors, status }: Machine, count: number): Expansion => ({
    status: status[0],
    successors: Array.from({ length: count }, (_, at) => {
      const state = successors.slice(at * words, (at + 1) * words);
      const number = numbers.get(state.join()) ?? states.push(state) - 1;
      numbers.set(state.join(), number);
      return number;
    }),
  });
  expansion(plain, plain.start());
  const full: Expansion[] = [];
  for (const state of states) if (full.push(expansion(plain, plain.expand(state, 0, 0))) > MAX_STATES) return undefined;
  const predecessors = states.map((): number[] => []);
  for (const [from, { successors }] of full.entries()) for (const to of successors) predecessors[to].push(from);
  const first = states.map((state) => expansion(machine, machine.expand(state, 0, 0)));
  const second = states.map((state) => expansion(machine, machine.expandFully(state, 0, 0)));
  const reduced = first.filter(({ successors }, at) => successors.length < full[at].successors.length).length;
  const flawed = (flaw?: string): Audit => ({ states: full.length, reduced, flaw });
  if (states.length > full.length) return flawed("a successor is no state of the model");

  const having = (bit: number): number[] => [...full.keys()].filter((at) => full[at].status & bit);
  const deadlocks = keepsDeadlocks ? having(Status.Deadlocked).slice(-8) : [];
  const goals = [
    ...deadlocks.map((state) => ({ bit: Status.Deadlocked, targets: [state] })),
    ...GOALS.map((bit) => ({ bit, targets: having(bit) })),
  ];
  for (const { bit, targets } of goals) {
    const distances = distancesTo(targets, predecessors);
    for (const [at, distance] of distances) {
      const gets = ({ successors, status }: Expansion, within: number): boolean =>
        (distance === 0 && (status & bit) !== 0) || successors.some((to) => (distances.get(to) ?? Infinity) <= within);
      const mayWait = bit !== Status.Deadlocked && (first[at].status & Status.NeedsProviso) !== 0;
      if (!gets(first[at], mayWait ? distance : distance - 1) || !gets(second[at], distance - 1))
        return flawed(`state ${at} loses the goal ${bit}, which is ${distance} steps away`);
    }
  }
  return flawed();
}

/** No event is looked for, which leaves the sets the most freedom. */
async function auditSource(source: SystemSource, deadlock: boolean): Promise<Audit | undefined> {
  const marks = new Uint8Array(source.system.eventCount);
  const stubborn = { deadlock, events: false, use: "forced" } as const;
  const compiler = new Compiler(source, { marks, maxBytes: 1 << 28, interpretedStates: 0, stubborn });
  await compiler.prepare();
  compiler.improve();
  return onSoundMachine(compiler, ({ machine }) => audit(machine, deadlock));
}

export function auditModel({ text, atoms }: Sample, seed: number): Promise<Audit | undefined> {
  const joiner = seed % 2 ? " && " : " || ";
  const conditions = atoms.length < 2 ? atoms : [atoms[0], `!(${atoms.map((atom) => `(${atom})`).join(joiner)})`];
  const { model, expressions } = load(text, conditions);
  const invariants = expressions.map(({ expression }) => expression);
  const simplified = simplify(model, { observed: invariants, reduce: true });
  return auditSource(new PromelaSource(simplified, { invariants }), seed % 3 !== 0);
}

/** A net with weights, read arcs and inhibitor arcs, whose transitions touch places near each other. */
export function auditNet(seed: number): Promise<Audit | undefined> {
  const dice = new Dice(seed);
  const variables = new VariableTable();
  const neverWraps = dice.chance(0.3);
  const declaration = neverWraps
    ? { type: { bits: 5, signed: false } }
    : dice.pick([
        { type: { bits: 32, signed: true }, domain: { low: 0, high: 2 ** 20 } },
        { type: { bits: 8, signed: false } },
        { type: { bits: 2, signed: false } },
      ]);
  const places = dice.several(5, 9, (index) => variables.declare({ name: `p${index}`, ...declaration }));
  const add = (at: number, tokens: number) => assign(places[at], binary("+", read(places[at]), constant(tokens)));
  const firings = dice.several(4, 9, (transition) => {
    const near = (): number => (transition + dice.between(0, 2)) % places.length;
    const weight = dice.pick([1, 1, 1, 2]);
    const inputs = [...new Set(dice.several(1, 2, near))];
    const outputs = dice.several(inputs.length - 1, inputs.length, near);
    const tests = dice.several(0, 1, () => binary(dice.pick(["<", ">="]), read(places[near()]), constant(weight)));
    const guard = joined("&&", [...inputs.map((at) => binary(">=", read(places[at]), constant(weight))), ...tests]);
    const updates = [...inputs.map((at) => add(at, -weight)), ...outputs.map((at) => add(at, weight))];
    return step({ pid: 0, transition }, when(guard, take(updates, END)));
  });
  const place = (): Term => read(dice.pick(places));
  const side = (): Term =>
    dice.oneOf(
      [2, place],
      [2, () => binary(dice.pick(["+", "-"]), place(), place())],
      [1, () => binary("*", place(), constant(dice.pick([2, -1])))],
      [2, () => constant(dice.between(0, 3))],
    );
  const formula = (depth: number): Term =>
    dice.oneOf(
      [2, () => binary(dice.pick(["<", "<=", "==", "!="]), side(), side())],
      [depth > 0 && 3, () => binary(dice.pick(["&&", "||"]), formula(depth - 1), formula(depth - 1))],
      [depth > 0 && 1, () => not(formula(depth - 1))],
    );
  const source = closedSource({
    variables,
    initial: take(
      places.map((_, at) => add(at, dice.between(0, 2))),
      END,
    ),
    next: { kind: "turn", process: 0, next: choice(firings) },
    validEnd: ZERO,
    diverged: variables.declare({ name: "diverged", type: { bits: 1, signed: false } }),
    invariants: dice.several(0, 2, () => formula(2)),
    labels: [],
    ampleSets: () => [],
    eventCount: 0,
    isNet: neverWraps,
  });
  return auditSource(source, dice.chance(0.5));
}
