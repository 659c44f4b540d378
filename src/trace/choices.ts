import type { Choice, Failure, Move, Offers, Snapshot, StepState } from "../stepper/types";

export function isFailure(start: StepState | Failure): start is Failure {
  return "message" in start;
}

export function isValidEnd({ processes }: Snapshot): boolean {
  return processes.every(({ type, location }) => type.locations[location].validEnd);
}

export function findMove(offers: Offers, choice: Choice): Move | undefined {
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

/** The processes that can move. One whose only moves are run-time errors cannot. */
export function enabledPids(offers: Offers): number[] {
  const pids: number[] = [];
  for (let index = 0; index < offers.count; index++) {
    const { pid } = offers.actor(index);
    if (pid !== pids.at(-1) && offers.failure(index)?.kind !== "run-time error") pids.push(pid);
  }
  return pids;
}
