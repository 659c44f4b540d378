import type { Move, StepState } from "./types";

/** A sequence that passes this many states is taken to go on: one that only counts its turns never repeats a state. */
const MAX_FOLLOWED_STATES = 100_000;

/** The moves of a process that keeps control in the state; none if the state can be stored. */
export type Onward = (state: StepState) => readonly Move[];

export function keyOf({ control, words }: StepState): string {
  return `${control} ${words.join()}`;
}

/** The processes that a search counts as able to move: those with a whole step that is no run-time error. */
export function enabledPids(moves: readonly Move[], onward: Onward): Set<number> {
  const pids = new Set<number>();
  for (const move of moves) if (!pids.has(move.pid) && survives(move, onward)) pids.add(move.pid);
  return pids;
}

/** Whether the atomic sequence or d_step that this move begins has a way on without a run-time error. */
function survives(first: Move, onward: Onward): boolean {
  const entered = new Set<string>();
  const doomed = new Set<string>();
  const pending: (StepState | string | undefined)[] = [first.next];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === "string") doomed.add(next);
    if (typeof next !== "object") continue;
    if (next.control === 0) return true;
    const key = keyOf(next);
    if (doomed.has(key)) continue;
    const moves = onward(next);
    // Entered before and not yet doomed: the sequence can loop for ever.
    if (moves.length === 0 || entered.has(key) || entered.size === MAX_FOLLOWED_STATES) return true;
    entered.add(key);
    pending.push(key, ...moves.map((move) => move.next));
  }
  return false;
}
