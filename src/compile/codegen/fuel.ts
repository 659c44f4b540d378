/**
 * Calls inside atomic sequences between two visits to the flat loop. It bounds the depth of the stack. It also ends
 * merging, so each turn starts with all of it: an ample set's successors must be among those of a full expansion.
 */
export const FUEL = 300;
/** The same for a claim, which has a flat loop of its own because it steps in the middle of a turn. */
export const CLAIM_FUEL = 2000;

/** A search's turn, which leaves the call's result in `t`. `between` runs before what was set aside is resumed. */
export function refuelled(pid: string, call: string, between = ""): string {
  return `mover = ${pid}; fuel = ${FUEL};\nt = ${call};${between}\nif (fuel < 0) resumeDeferred();`;
}
