import { checkpoint } from "../base/limits";
import { enabledPids } from "../compile/stepper/enabled";
import type { Choice, Failure, Move, Moves, Run, Snapshot, Stepper, StepState } from "../compile/stepper/types";

export function isFailure(start: StepState | Failure): start is Failure {
  return "message" in start;
}

export function isValidEnd({ processes, monitor }: Snapshot): boolean {
  const judged = monitor && processes.length > 0 ? [...processes, monitor] : processes;
  return judged.every(({ type, location }) => type.locations[location].validEnd);
}

/** Whatever follows a run calls this at each step, and so keeps the limits. */
export function findMove(offered: Moves, choice: Choice): Move | undefined {
  if (offered.find) return offered.find(choice);
  const { moves, countOn } = offered;
  checkpoint(moves.length);
  const move = moves.find(
    ({ pid, transition, partner }) =>
      pid === choice.pid &&
      transition.id === choice.transition &&
      partner?.pid === choice.partner?.pid &&
      partner?.transition.id === choice.partner?.transition,
  );
  return move && choice.upTo !== undefined ? countOn?.(move, choice.upTo) : move;
}

export function* movesOf(stepper: Stepper, start: StepState, { choices }: Run): Generator<Move> {
  let state = start;
  for (const choice of choices) {
    const move = findMove(stepper.moves(state, choice.pid), choice);
    if (!move) throw new Error("A step of a counterexample cannot be executed");
    state = move.next ?? state;
    yield move;
  }
}

/** The processes that can move in a visible state, leaving out those `known` already. */
export function enabledIn(stepper: Stepper, state: StepState, known?: ReadonlySet<number>): Set<number> {
  const moves = stepper.moves(state).moves.filter(({ pid }) => !known?.has(pid));
  return enabledPids(moves, (next) => {
    checkpoint();
    const { exclusive, moves } = stepper.moves(next);
    return exclusive ? moves : [];
  });
}
