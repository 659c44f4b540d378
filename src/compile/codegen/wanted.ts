/**
 * Code that reports each statement counts the moves that it meets in `offered`. If `wanted` is one of these numbers,
 * it makes that move alone, and for good: it sets `kept` and returns without restoring the state.
 */
export const Wanted = {
  /** Reports each move, and leaves the state as it was. */
  All: -1,
  /** Only counts. */
  None: 2 ** 30 - 1,
} as const;

/** The head of code that reports exactly one move. */
export const IF_WANTED = `if (wanted !== offered && wanted !== ${Wanted.All}) offered++; else`;
/** The head of code that only prepares for restoring the state. */
export const UNLESS_KEPT = `if (wanted === ${Wanted.All}) `;
export const LEAVE_IF_KEPT = "if (kept !== 0) return 1;";
