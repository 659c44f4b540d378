import { checkpoint } from "../base/limits";
import { enabledPids } from "../compile/stepper/enabled";
import type { Choice, Failure, Move, Offers, Snapshot, Stepper, StepState } from "../compile/stepper/types";

export function isFailure(start: StepState | Failure): start is Failure {
  return "message" in start;
}

export function isValidEnd({ processes, monitor }: Snapshot): boolean {
  const judged = monitor && processes.length > 0 ? [...processes, monitor] : processes;
  return judged.every(({ type, location }) => type.locations[location].validEnd);
}

/** Whatever follows a run calls this at each step, and so keeps the limits. */
export function findMove(offers: Offers, choice: Choice): Move | undefined {
  checkpoint(offers.count);
  for (let index = 0; index < offers.count; index++) {
    const { pid, transition } = offers.actor(index);
    if (pid !== choice.pid || transition.id !== choice.transition) continue;
    const partner = offers.partner(index);
    if (partner?.pid === choice.partner?.pid && partner?.transition.id === choice.partner?.transition) {
      return offers.move(index);
    }
  }
  return undefined;
}

/** The processes that can move in a visible state, leaving out those `known` already. It ends the stepper's offers. */
export function enabledIn(stepper: Stepper, state: StepState, known?: ReadonlySet<number>): Set<number> {
  const offered = stepper.offers(state);
  const moves: Move[] = [];
  for (let index = 0; index < offered.count; index++) {
    if (!known?.has(offered.actor(index).pid)) moves.push(offered.move(index));
  }
  if (moves.length === 0) return new Set();
  return enabledPids(moves, (next) => {
    checkpoint();
    const offers = stepper.offers(next);
    return offers.exclusive ? offers.moves() : [];
  });
}
