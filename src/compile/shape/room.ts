import type { ExpansionRoom } from "./shape";

export const FIRST_MAX_FAN_OUT = 1024;
export const FIRST_MAX_LOOP_STATES = 4096;
/** A rough size of one state set aside inside an atomic sequence, besides its words. */
const LOOP_STATE_BYTES = 400;
const MAX_LOOP_STATES = 2 ** 19;

/** Whether one expansion alone could use up the memory. */
export function isTooRoomy({ maxFanOut, maxLoopStates }: ExpansionRoom, words: number, maxBytes: number): boolean {
  const grown =
    (maxFanOut > FIRST_MAX_FAN_OUT ? maxFanOut * 4 * words : 0) +
    (maxLoopStates > FIRST_MAX_LOOP_STATES ? maxLoopStates * (LOOP_STATE_BYTES + 16 * words) : 0);
  return grown > Math.min(maxBytes / 2, 2 ** 31) || maxLoopStates > MAX_LOOP_STATES;
}
