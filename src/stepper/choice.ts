import type { Choice, Move } from "./types";

export function choiceOf({ pid, transition, partner }: Move): Choice {
  if (!partner) return { pid, transition: transition.id };
  return { pid, transition: transition.id, partner: { pid: partner.pid, transition: partner.transition.id } };
}
