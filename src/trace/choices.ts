import type { Choice, Failure, Move, Snapshot, StepState } from "../codegen/stepper-types";

export function isFailure(start: StepState | Failure): start is Failure {
  return "message" in start;
}

export function isValidEnd({ processes }: Snapshot): boolean {
  return processes.every(({ type, location }) => type.locations[location].validEnd);
}

export function choiceOf({ pid, transition, partner }: Move): Choice {
  if (!partner) return { pid, transition: transition.id };
  return { pid, transition: transition.id, partner: { pid: partner.pid, transition: partner.transition.id } };
}

export function findMove(moves: readonly Move[], choice: Choice): Move | undefined {
  return moves.find(
    ({ pid, transition, partner }) =>
      pid === choice.pid &&
      transition.id === choice.transition &&
      partner?.pid === choice.partner?.pid &&
      partner?.transition.id === choice.partner?.transition,
  );
}
