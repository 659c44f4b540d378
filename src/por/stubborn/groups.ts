import type { Command } from "../../system/command";

/** The parts of a system's `next` among which a stubborn set chooses. */
export interface Groups {
  /** A group keeps its index when the system gains further ones. */
  readonly members: readonly Command[];
  /** What is tried only if no group is executable, such as the steps that need `timeout`. */
  readonly fallbacks: readonly Command[];
}

/** A group is a process's turn; or, if there is only one turn and that is a choice, each of its options. */
export function groupsOf(next: Command): Groups {
  const [round, ...fallbacks] = next.kind === "first" ? next.options() : [next];
  const optionsOf = (command: Command): Command[] =>
    command.kind === "choice" ? command.options().toReversed() : [command];
  const members =
    round.kind === "turn" ? optionsOf(round.next).map((option) => ({ ...round, next: option })) : optionsOf(round);
  return { members, fallbacks };
}

/** For expanding a state and storing its successors. A unit is about the time to copy a word or look at a command. */
export function workOf(groupCount: number, words: number, successors: number): number {
  return groupCount + (1 + successors) * (8 + words);
}
