import { entry } from "../../base/memo";
import type { FlatCommand, FlatState, FlatSystem, Rule } from "../../system/flat/flat-system";
import { type FlatTerm, partsOf, slotsRead, valueIn } from "../../system/flat/terms";

/** A slot with more values than this, unless it is a location, is data. */
const MAX_LISTED = 9;

/** A flat system whose terms also read inputs: slots that have any value, anew for each command and each question. */
export interface OpenSystem extends FlatSystem {
  /** None of them is among `slots`, or is ever written. */
  readonly inputs: readonly number[];
  /** The term that reads each of `slots`. */
  readonly readers: ReadonlyMap<number, FlatTerm>;
  /** For the locations, flags and lengths: all values that they can have, in rising order. */
  readonly listed: ReadonlyMap<number, readonly number[]>;
  /** What `listed` says beyond the ranges. */
  readonly domain: readonly FlatTerm[];
}

/** A state, with the inputs for the command that is taken there. The last visit of a path has none. */
export interface Visit {
  readonly state: FlatState;
  readonly command?: FlatCommand;
}

export function termsOf({ guard, writes }: Rule): FlatTerm[] {
  return [guard, ...writes.map(({ value }) => value)];
}

function constantsOf(term: FlatTerm): number[] | undefined {
  if (term.kind === "constant") return [term.value];
  if (term.kind !== "conditional") return undefined;
  const [whenTrue, whenFalse] = [constantsOf(term.whenTrue), constantsOf(term.whenFalse)];
  return whenTrue && whenFalse && [...new Set([...whenTrue, ...whenFalse])];
}

/** Drops the slots that nothing reads, and every write to them or to an input. */
export function opened(flat: FlatSystem, isInput: (slot: number) => boolean): OpenSystem {
  const { terms, variables, initial } = flat;
  const kept = flat.commands.map((command) => ({
    ...command,
    writes: command.writes.filter(({ slot }) => !isInput(slot)),
  }));
  const observed = flat.invariants.flatMap(({ value, fails }) => [value, fails]);
  const asked = [
    ...flat.faults.map(({ guard }) => guard),
    ...flat.outgrown,
    flat.isDeadlock,
    flat.isInner,
    ...observed,
  ];
  const readers = new Map<number, FlatTerm>();
  const inputs: number[] = [];
  for (const part of partsOf([...kept.flatMap(termsOf), ...asked])) {
    if (part.kind === "slot" && isInput(part.slot)) inputs.push(part.slot);
    else if (part.kind === "slot") readers.set(part.slot, part);
  }
  const commands = kept.map((command) => {
    const rule = { guard: command.guard, writes: command.writes.filter(({ slot }) => readers.has(slot)) };
    return { ...command, ...rule, reads: slotsRead(termsOf(rule)) };
  });
  const written = new Map<number, FlatTerm[]>();
  for (const { slot, value } of commands.flatMap(({ writes }) => writes)) entry(written, slot, () => []).push(value);
  const listed = new Map<number, number[]>();
  const domain: FlatTerm[] = [];
  for (const [slot, reader] of readers) {
    const { low, high } = reader;
    const lists = [initial.map((state) => state[slot]), ...(written.get(slot) ?? []).map(constantsOf)];
    const values = [...new Set(lists.flatMap((list) => list ?? []))].sort((a, b) => a - b);
    if (!lists.includes(undefined) && (values.length <= MAX_LISTED || variables[slot].role === "control")) {
      listed.set(slot, values);
      if (values.length <= high - low) domain.push(terms.any(values.map((value) => terms.equals(reader, value))));
    } else if (high - low < MAX_LISTED) {
      listed.set(
        slot,
        Array.from({ length: high - low + 1 }, (_, at) => low + at),
      );
    }
  }
  const slots = [...readers.keys()].sort((a, b) => a - b);
  return { ...flat, slots, commands, inputs, readers, listed, domain };
}

export function readsInput({ inputs }: OpenSystem, term: FlatTerm): boolean {
  return inputs.length > 0 && slotsRead([term]).some((slot) => inputs.includes(slot));
}

/** The guard must be true. */
export function successor(state: FlatState, { writes }: Rule): FlatState {
  const [next, done] = [state.slice(), new Map<FlatTerm, number>()];
  for (const { slot, value } of writes) next[slot] = valueIn(state, value, done);
  return next;
}

/** Takes the commands of the visits from the first one's state, each with its own inputs. Undefined if one is blocked. */
export function replayed({ inputs }: OpenSystem, start: FlatState, visits: readonly Visit[]): Visit[] | undefined {
  const path: Visit[] = [];
  let state: FlatState = start.slice();
  for (const { state: given, command } of visits) {
    for (const slot of inputs) state[slot] = given[slot];
    path.push({ state, command });
    if (!command) break;
    if (!valueIn(state, command.guard)) return undefined;
    state = successor(state, command);
  }
  return path;
}
