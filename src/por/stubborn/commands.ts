import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { NoGroup } from "../../machine/stubborn-sets";
import { type FlatSystem, NO_PROCESS, type Occurrence } from "../../system/flat/flat-system";
import { type FlatTerm, slotsRead } from "../../system/flat/terms";
import type { Conditions, Guard } from "./conditions";
import { Effect, incrementOf } from "./effect";
import { between, meet, onlyValue } from "./value-sets";

/** The process of the commands that are tried only if no group is executable. */
export const FALLBACK = -3;

/** What a search for states must find. Faults and broken invariants are always among it. */
export interface StubbornGoals {
  readonly deadlock: boolean;
  /** Every step that starts a process. */
  readonly starts: boolean;
  /** If given, the events that it does not have yet are looked for too. */
  readonly marks?: Uint8Array;
}

/** One way through a whole step, or a goal. */
export interface StubbornCommand {
  readonly group: number;
  readonly guard: Guard;
  /** More than one for a step that the flat system cuts: it is some sequence of these. */
  readonly effects: readonly Effect[];
  /** The slots whose values matter beyond the guard, other than for adding to them. */
  readonly reads: readonly number[];
  readonly isGoal: boolean;
}

/** What can happen from an inner state on, before the step ends or is cut again. */
interface Continuation {
  readonly effects: Effect[];
  readonly reads: Set<number>;
  readonly cuts: Set<number>;
  isGoal: boolean;
  isUnknown: boolean;
}

/**
 * The steps between stored states, and the goals: faults, events that have not happened, and broken invariants.
 *
 * The flat system is right in any state that is not outgrown. Each way to be outgrown becomes a command of which
 * nothing is known, so that together the commands cover all that the system does, whatever the guesses were.
 */
export function commandsOf(
  flat: FlatSystem,
  conditions: Conditions,
  { marks, starts }: StubbornGoals,
  neverWraps: boolean,
): StubbornCommand[] {
  const { terms } = flat;
  const [cutSlot] = slotsRead([flat.isInner]);
  const commands: StubbornCommand[] = [];
  const continuations = new Map<number, Continuation>();
  const continuation = (cut: number): Continuation =>
    entry(continuations, cut, () => ({
      ...{ effects: [], reads: new Set(), cuts: new Set() },
      ...{ isGoal: false, isUnknown: false },
    }));

  /** The cut at which a guard applies: 0 for a stored state, and undefined if it does not ask. */
  function parse(term: FlatTerm): { readonly guard: Guard; readonly cut: number | undefined } {
    const all = conditions.guardOf(term);
    const onCut = all.find((condition) => condition.kind === "slot" && condition.slot === cutSlot);
    return {
      guard: all.filter((condition) => condition !== onCut),
      cut: onCut?.kind === "slot" ? onlyValue(onCut.values) : undefined,
    };
  }

  function addGoal({ guard: term, process }: Occurrence): void {
    if (process === FALLBACK || term === terms.false) return;
    const { guard, cut } = parse(term);
    if (!cut) commands.push({ group: process, guard, effects: [], reads: [], isGoal: true });
    else {
      continuation(cut).isGoal = true;
      for (const slot of slotsRead([term])) continuation(cut).reads.add(slot);
    }
  }

  for (const fault of flat.faults) addGoal(fault);
  for (const [event, occurrences] of flat.marks) if (marks?.[event] === 0) occurrences.forEach(addGoal);
  for (const { value, fails } of flat.invariants)
    addGoal({ guard: terms.or(fails, terms.not(value)), process: NoGroup.Condition });

  const outgrownAnywhere: Guard[] = [];
  for (const { guard, cut } of flat.outgrown.map(parse)) {
    if (cut) continuation(cut).isUnknown = true;
    else commands.push({ group: NoGroup.Unknown, guard, effects: [], reads: [], isGoal: false });
    if (cut === undefined) outgrownAnywhere.push(guard);
  }
  const mayOutgrow = (effect: Effect): boolean =>
    outgrownAnywhere.some((guard) => guard.some((condition) => effect.on(condition).high > 0));

  const opening: [StubbornCommand, number][] = [];
  for (const command of flat.commands) {
    if (command.process === FALLBACK) continue;
    const { guard, cut = 0 } = parse(command.guard);
    const writes = command.writes.filter(({ slot }) => slot !== cutSlot);
    const effect = new Effect(conditions, guard, writes, neverWraps);
    const nextCut = command.writes.find(({ slot }) => slot === cutSlot)?.value.low ?? 0;
    if (command.process !== NO_PROCESS) {
      const reads = slotsRead(writes.flatMap((write) => (incrementOf(write) ? [] : write.value)));
      opening.push([{ group: command.process, guard, effects: [effect], reads, isGoal: false }, nextCut]);
      continue;
    }
    const rest = continuation(cut);
    rest.effects.push(effect);
    for (const slot of command.reads) rest.reads.add(slot);
    if (nextCut !== 0) rest.cuts.add(nextCut);
    rest.isUnknown ||= nextCut !== 0 && mayOutgrow(effect);
  }

  /** A process that is not alive has the location 0. */
  const mayStart = (effect: Effect): boolean =>
    effect.writes.some(({ slot, value }) => {
      const { role, owner } = flat.variables[slot];
      return (
        role === "control" && owner !== undefined && value !== terms.false && meet(effect.before(slot), between(0, 0))
      );
    });

  for (const [command, cut] of opening) {
    const cuts = new Set(cut === 0 ? [] : [cut]);
    for (const reached of cuts) for (const later of continuation(reached).cuts) cuts.add(later);
    const rest = [...cuts].map(continuation);
    const effects = [...command.effects, ...rest.flatMap((part) => part.effects)];
    checkpoint(effects.length);
    const isUnknown = rest.some((part) => part.isUnknown) || (cut !== 0 && mayOutgrow(effects[0]));
    const reads = [...new Set([...command.reads, ...rest.flatMap((part) => [...part.reads])])];
    const isGoal = rest.some((part) => part.isGoal) || (starts && effects.some(mayStart));
    commands.push({ ...command, group: isUnknown ? NoGroup.Unknown : command.group, effects, reads, isGoal });
  }
  return commands;
}
