import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import type { Write } from "../../system/flat/flat-system";
import { ANY_VALUE, type FlatTerm, isTruth, operandsOf, type Range } from "../../system/flat/terms";
import { type Condition, type Conditions, type Guard, isExact, negatedBy, type SlotTest } from "./conditions";
import { between, complement, intersection, meet, shifted, type ValueSet } from "./value-sets";

/** By how much a value can grow in one command, at least and at most. For a condition, 1 is becoming true. */
export type Change = Range;

const NONE: Change = { low: 0, high: 0 };
const UNKNOWN: Change = { low: -(2 ** 32), high: 2 ** 32 };

function opposite({ low, high }: Change): Change {
  return { low: -high, high: -low };
}

function ofTruth(canFall: boolean, canRise: boolean): Change {
  return { low: canFall ? -1 : 0, high: Number(canRise) };
}

function isNone({ low, high }: Change): boolean {
  return low === 0 && high === 0;
}

/** For a write that adds a constant to its own slot: that constant, and the mask of the bits that are kept. */
export function incrementOf({ slot, value }: Write): { readonly amount: number; readonly mask: number } | undefined {
  let [sum, mask] = [value, -1];
  if (value.kind === "binary" && value.operator === "&" && value.right.kind === "constant") {
    [sum, mask] = [value.left, value.right.value];
  }
  if (sum.kind !== "binary" || sum.operator !== "+" || (mask & (mask + 1)) !== 0) return undefined;
  const { left, right } = sum;
  return left.kind === "slot" && left.slot === slot && right.kind === "constant"
    ? { amount: right.value, mask }
    : undefined;
}

/** What a parallel assignment can do to conditions, in the states where its guard is true. */
export class Effect {
  private readonly written: ReadonlyMap<number, Write>;
  private readonly changes = new Map<FlatTerm, Change>();

  constructor(
    private readonly conditions: Conditions,
    readonly guard: Guard,
    readonly writes: readonly Write[],
    private readonly neverWraps: boolean,
  ) {
    this.written = new Map(writes.map((write) => [write.slot, write]));
  }

  /** The values that the guard leaves to the slot. */
  before(slot: number): ValueSet {
    for (const condition of this.guard)
      if (condition.kind === "slot" && condition.slot === slot) return condition.values;
    return [ANY_VALUE];
  }

  on(condition: Condition): Change {
    checkpoint();
    if (condition.kind === "slot") return this.onTest(condition);
    const change = this.onTruth(condition.term);
    const { low, high } = condition.truth ? change : opposite(change);
    return ofTruth(low < 0, high > 0 && !this.guard.includes(condition));
  }

  /** The amount that the write adds, if it cannot wrap. */
  private shiftOf(write: Write): number | undefined {
    const increment = incrementOf(write);
    if (!increment) return undefined;
    const { amount, mask } = increment;
    if (this.neverWraps || (mask === -1 && isExact(write.value))) return amount;
    const safe = mask === -1 ? [ANY_VALUE] : between(0, mask);
    return meet(this.before(write.slot), complement(intersection([ANY_VALUE], shifted(safe, -amount))))
      ? undefined
      : amount;
  }

  private onTest({ slot, values }: SlotTest): Change {
    const write = this.written.get(slot);
    if (!write) return NONE;
    const [before, shift] = [this.before(slot), this.shiftOf(write)];
    const after = shift === undefined ? [write.value] : undefined;
    const leads = (from: ValueSet, to: ValueSet): boolean => {
      const start = intersection(before, from);
      const end = after ?? intersection(shifted(start, shift ?? 0), [write.value]);
      return start.length > 0 && meet(end, to);
    };
    const others = intersection(complement(values), this.conditions.rangeOf(slot));
    return ofTruth(leads(values, others), leads(others, values));
  }

  private onTruth(term: FlatTerm): Change {
    const test = this.conditions.testOf(term);
    if (test) return this.onTest(test);
    const change = this.onValue(term);
    return isTruth(term) || isNone(change) ? change : ofTruth(true, true);
  }

  private onValue(term: FlatTerm): Change {
    if (term.kind === "constant") return NONE;
    return entry(this.changes, term, () => {
      checkpoint();
      if (term.kind === "slot") {
        const write = this.written.get(term.slot);
        if (!write) return NONE;
        const shift = this.shiftOf(write);
        if (shift !== undefined) return { low: shift, high: shift };
        return { low: write.value.low - term.high, high: write.value.high - term.low };
      }
      const test = isTruth(term) && this.conditions.testOf(term);
      if (test) return this.onTest(test);
      const parts = operandsOf(term).map((part) => this.onValue(part));
      if (parts.every(isNone)) return NONE;
      return term.kind === "binary" ? combined(term, parts[0], parts[1]) : UNKNOWN;
    });
  }
}

function combined(term: FlatTerm & { kind: "binary" }, left: Change, right: Change): Change {
  const sum = { low: left.low + right.low, high: left.high + right.high };
  const difference = { low: left.low - right.high, high: left.high - right.low };
  switch (term.operator) {
    case "+":
      return isExact(term) || isNone(sum) ? sum : UNKNOWN;
    case "-":
      return isExact(term) || isNone(difference) ? difference : UNKNOWN;
    case "*": {
      const factor = term.right.kind === "constant" && isExact(term) ? term.right.value : 0;
      return factor > 0 ? { low: factor * left.low, high: factor * left.high } : UNKNOWN;
    }
    case "<":
    case "<=":
      return ofTruth(difference.high > 0, difference.low < 0);
    case "&&":
    case "||":
      return ofTruth(left.low < 0 || right.low < 0, left.high > 0 || right.high > 0);
    default:
      return negatedBy(term) ? opposite(left) : UNKNOWN;
  }
}
