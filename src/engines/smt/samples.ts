import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import type { FlatState } from "../../system/flat/flat-system";
import { type FlatTerm, valueIn } from "../../system/flat/terms";

/** Reachable states, which refute a guess far more cheaply than the solver does. */
export class Samples {
  readonly states: FlatState[] = [];
  /** For each condition a bit for each of the first `count` states, which is set where it is true. */
  private readonly truths = new Map<FlatTerm, { bits: bigint; count: number }>();

  /** One in which all of the conditions, each 0 or 1, are true. */
  find(conditions: readonly FlatTerm[]): FlatState | undefined {
    const { states } = this;
    let common = (1n << BigInt(states.length)) - 1n;
    for (const condition of conditions) {
      const known = entry(this.truths, condition, () => ({ bits: 0n, count: 0 }));
      const digits = states.slice(known.count).map((state) => valueIn(state, condition));
      checkpoint(1 + (digits.length >> 4));
      if (digits.length > 0) known.bits |= BigInt(`0b${digits.reverse().join("")}`) << BigInt(known.count);
      known.count = states.length;
      common &= known.bits;
    }
    return common === 0n ? undefined : states[common.toString(2).length - 1];
  }
}
