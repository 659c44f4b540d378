import type { Actor, Choice, Move } from "./types";

export function choiceOf(move: Move): Choice {
  return choiceBy(move, move.partner);
}

export function choiceBy({ pid, transition }: Actor, partner: Actor | undefined): Choice {
  if (!partner) return { pid, transition: transition.id };
  return { pid, transition: transition.id, partner: { pid: partner.pid, transition: partner.transition.id } };
}
