import type { CoverageRange } from "../machine/search";
import { BITS_PER_STATE } from "./lossy-table";

/** With a larger share of its bits set, a table has turned away too many states to tell how many. */
const SATURATED_FILL = 0.97;
/** Fitted so that the range holds the true coverage of most BEEM models, at 1 to 32 bits of table for each state. */
const SHADOW_FACTOR = 16;

/**
 * What share of the reachable states a bitstate search has seen. The high end counts only the states that the table
 * turned away. The low end adds a guess at those that lie only behind them, which are many where paths seldom meet.
 */
export function bitstateCoverage(hashFactor: number, states: number, transitions: number): CoverageRange {
  const fill = fillAt(hashFactor);
  // With k bits a state and a share p of the bits set, -ln(1 - p) / k distinct states were offered for each bit.
  const high = Math.min(1, storedAt(fill) / -Math.log1p(-fill));
  if (fill === SATURATED_FILL) return { low: 0, high, saturated: true };
  const statesPerMeeting = states / Math.max(1, transitions - states);
  const lostPerOmission = 1 + Math.min(states, SHADOW_FACTOR * statesPerMeeting ** 2);
  return { low: 1 / (1 + (1 / high - 1) * lostPerOmission), high, saturated: false };
}

/** k times the states stored for each bit: the first k terms of the series of -ln(1 - p). */
function storedAt(fill: number): number {
  let series = 0;
  for (let term = 1; term <= BITS_PER_STATE; term++) series += fill ** term / term;
  return series;
}

/** The share of the bits that are set, up to `SATURATED_FILL`, by bisection. */
function fillAt(hashFactor: number): number {
  let low = 0;
  let high = SATURATED_FILL;
  for (let round = 0; round < 100; round++) {
    const fill = (low + high) / 2;
    if (storedAt(fill) < BITS_PER_STATE / hashFactor) low = fill;
    else high = fill;
  }
  return high;
}
