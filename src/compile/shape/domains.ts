import { type ScalarType, truncate } from "../../ir/expression";
import { type Cell, LENGTH_TYPE } from "../../ir/instance";
import { fullDomain } from "../../ir/intervals";
import type { Domain } from "./shape";

/** The shortest interval that holds the values, where a byte's 255 may count as -1: models use it for "none". */
export function tightest(values: readonly number[], type: ScalarType): Domain {
  const readings = [type.signed, true].map((signed) => {
    const read = values.map((value) => truncate(value, { ...type, signed }));
    return { low: read.reduce((a, b) => Math.min(a, b)), high: read.reduce((a, b) => Math.max(a, b)) };
  });
  return readings.reduce((best, other) => (other.high - other.low < best.high - best.low ? other : best));
}

/**
 * The domain to guess for a cell that has been seen to hold these values, with `spareBits` more than they need.
 * A cell that is only set when it is created keeps its exact range, which tells the analyses most.
 */
export function guessDomain(cell: Cell, seen: ReadonlySet<number>, spareBits: number): Domain {
  const { type } = cell;
  const values = seen.size === 0 ? [0] : [...seen];
  if (type.name === "chan") {
    const only = [...new Set(values.map((value) => truncate(value, type)))].sort((a, b) => a - b);
    return { low: only[0], high: only[only.length - 1], only };
  }
  const { low, high } = tightest(values, type);
  if (type === LENGTH_TYPE) {
    // Each further place costs a whole message, so a queue gets one in reserve rather than twice as many.
    return { low: 0, high: Math.min(Math.ceil((high + 1) * 1.5 ** spareBits), cell.domain.high) };
  }
  if (!cell.alike && spareBits === 0) return { low, high };
  const bits = Math.ceil(Math.log2(high - low + 1)) + spareBits;
  const widest = fullDomain(type);
  if (bits >= Math.min(type.bits, 30)) return widest;
  // Room goes above, as counters mostly rise, but first down to 0, and below too once they are known to fall.
  const room = 2 ** bits - (high - low + 1);
  const start = low < -1 ? low - (room >> 1) : Math.min(low, Math.max(0, low - room));
  const shifted = Math.min(start, widest.high - 2 ** bits + 1);
  return shifted < -(2 ** 31) ? widest : { low: shifted, high: shifted + 2 ** bits - 1 };
}
