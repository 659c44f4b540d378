import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import type { Write } from "../../system/flat/flat-system";
import type { StubbornCommand } from "./commands";
import type { Condition } from "./conditions";
import { type Effect, incrementOf } from "./effect";
import { between, meet, onlyValue } from "./value-sets";

/** The numbers of some commands. Equal questions get the same array, which a closure then adds only once. */
export type CommandList = readonly number[];

interface Use {
  readonly command: number;
  readonly kind: string;
}

/** The kinds of use, besides storing a certain constant and adding within a certain mask. */
const [READ, JUMP, OTHER] = ["read", "jump", "other"];
const ADDS = "add";

/** A jump leads from the one value that the guard allows to another. */
function kindOf(effect: Effect, write: Write): string {
  const { slot, value } = write;
  if (value.kind === "constant") {
    const before = onlyValue(effect.before(slot));
    return before === undefined || before === value.value ? `store ${value.value}` : JUMP;
  }
  const increment = incrementOf(write);
  return increment && (increment.amount & increment.mask) !== 0 ? `${ADDS} ${increment.mask}` : OTHER;
}

/** Adding changes the value, and so disables a jump if they are ever enabled together. The conditions see to that. */
function commute(one: string, other: string): boolean {
  if (one === other) return one !== OTHER;
  return (one === JUMP && other.startsWith(ADDS)) || (other === JUMP && one.startsWith(ADDS));
}

/**
 * Which commands can enable or disable which conditions, and which may not commute.
 *
 * Two enabled commands commute if neither can falsify a condition of the other, neither writes what the other reads for
 * a value, and where both write one slot they store the same constant or both add one. The lists are by condition and
 * by slot, never by pair, so their size grows with the system's and not with its square.
 */
export class Dependencies {
  /** By condition. */
  readonly enablers: number[][];
  readonly disablers: number[][];
  private readonly testers: number[][];
  /** By command: the conditions that it can falsify. */
  private readonly falsified: Set<Condition>[];
  private readonly uses = new Map<number, Use[]>();
  private readonly rivals = new Map<string, CommandList>();

  constructor(
    private readonly commands: readonly StubbornCommand[],
    conditions: readonly Condition[],
  ) {
    [this.enablers, this.disablers, this.testers] = [0, 1, 2].map(() => conditions.map((): number[] => []));
    const index = new ConditionIndex(conditions);
    this.falsified = commands.map((command, number) => {
      for (const { id } of command.guard) this.testers[id].push(number);
      for (const [slot, kind] of usesOf(command)) entry(this.uses, slot, () => []).push({ command: number, kind });
      const [raised, lowered] = [new Set<Condition>(), new Set<Condition>()];
      for (const effect of command.effects) {
        const touched = effect.writes.flatMap((write) => index.touchedBy(write, onlyValue(effect.before(write.slot))));
        for (const condition of new Set(touched)) {
          const { low, high } = effect.on(condition);
          if (high > 0) raised.add(condition);
          if (low < 0) lowered.add(condition);
        }
      }
      for (const { id } of raised) this.enablers[id].push(number);
      for (const { id } of lowered) this.disablers[id].push(number);
      return lowered;
    });
  }

  /** What a stubborn set must have if it has this command and that is enabled. */
  conflictsOf(number: number): CommandList[] {
    const command = this.commands[number];
    const lists = [
      ...command.guard.map(({ id }) => this.disablers[id]),
      ...[...this.falsified[number]].map(({ id }) => this.testers[id]),
      ...usesOf(command).map(([slot, kind]) => this.rivalsFor(slot, kind, onlyValue(command.effects[0].before(slot)))),
    ];
    checkpoint(lists.length);
    return [...new Set(lists)].filter((list) => list.some((other) => other !== number));
  }

  /** If the guard names the slot's value, no command outside the set changes that, so those that need another wait. */
  private rivalsFor(slot: number, kind: string, value: number | undefined): CommandList {
    return entry(this.rivals, `${slot} ${kind} ${value}`, () => {
      const uses = this.uses.get(slot) ?? [];
      checkpoint(uses.length >> 2);
      const isPossible = ({ command }: Use): boolean =>
        value === undefined || meet(this.commands[command].effects[0].before(slot), between(value, value));
      const rivals = uses.filter((use) => !commute(kind, use.kind) && isPossible(use));
      return [...new Set(rivals.map(({ command }) => command))];
    });
  }
}

function usesOf({ effects, reads }: StubbornCommand): [slot: number, kind: string][] {
  const writes = effects.flatMap((effect) => effect.writes);
  const kinds = new Map(reads.map((slot) => [slot, READ]));
  // A slot that is read and written commutes with no other use, and nor does one that a cut step writes.
  for (const write of writes)
    kinds.set(write.slot, kinds.has(write.slot) || effects.length > 1 ? OTHER : kindOf(effects[0], write));
  return [...kinds];
}

/** Finds the conditions that a write may change. A jump between two locations concerns none of the others. */
class ConditionIndex {
  private readonly equations = new Map<number, Map<number, Condition>>();
  private readonly others = new Map<number, Condition[]>();

  constructor(conditions: readonly Condition[]) {
    for (const condition of conditions) {
      const value = condition.kind === "slot" ? onlyValue(condition.values) : undefined;
      for (const slot of condition.slots) {
        if (value === undefined) entry(this.others, slot, () => []).push(condition);
        else entry(this.equations, slot, () => new Map()).set(value, condition);
      }
    }
  }

  touchedBy({ slot, value }: Write, before: number | undefined): Condition[] {
    const equations = this.equations.get(slot) ?? new Map<number, Condition>();
    const isJump = before !== undefined && value.kind === "constant";
    const touched = isJump ? [before, value.value].flatMap((one) => equations.get(one) ?? []) : equations.values();
    return [...touched, ...(this.others.get(slot) ?? [])];
  }
}
