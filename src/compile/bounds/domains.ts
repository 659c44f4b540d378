import { type IntegerType, truncate } from "../../ir/expression";
import { type Domain, fullDomain, listedDomain } from "../../ir/intervals";
import type { StateVariable } from "../../system/variable";

/** The shortest interval that holds the values, where a byte's 255 may count as -1: models use it for "none". */
export function tightest(values: readonly number[], type: IntegerType): Domain {
  const readings = [type.signed, true].map((signed) => {
    const read = values.map((value) => truncate(value, { ...type, signed }));
    return { low: read.reduce((a, b) => Math.min(a, b)), high: read.reduce((a, b) => Math.max(a, b)) };
  });
  return readings.reduce((best, other) => (other.high - other.low < best.high - best.low ? other : best));
}

/**
 * The domain to guess for a variable that has been seen to hold these values, with `spareBits` more than they need.
 * A variable that is only set when it is created keeps its exact range, which tells the analyses most.
 */
export function guessDomain(variable: StateVariable, seen: ReadonlySet<number>, spareBits: number): Domain {
  const { type, role } = variable;
  const values = seen.size === 0 ? [0] : [...seen];
  if (role === "name") return listedDomain(values.map((value) => truncate(value, type)));
  const { low, high } = tightest(values, type);
  if (role === "length") {
    // Each further place costs a whole message, so a queue gets one in reserve rather than twice as many.
    return { low: 0, high: Math.min(Math.ceil((high + 1) * 1.5 ** spareBits), variable.domain.high) };
  }
  if (!variable.alike && spareBits === 0) return { low, high };
  const bits = Math.ceil(Math.log2(high - low + 1)) + spareBits;
  const widest = fullDomain(type);
  if (bits >= Math.min(type.bits, 30)) return widest;
  // Room goes above, as counters mostly rise, but first down to 0, and below too once they are known to fall.
  const room = 2 ** bits - (high - low + 1);
  const start = low < -1 ? low - (room >> 1) : Math.min(low, Math.max(0, low - room));
  const shifted = Math.min(start, widest.high - 2 ** bits + 1);
  return shifted < -(2 ** 31) ? widest : { low: shifted, high: shifted + 2 ** bits - 1 };
}
