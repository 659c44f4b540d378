import { sameWords } from "../base/words";
import type { Machine } from "./machine";

export function initialStates(machine: Machine): Int32Array[] {
  const { words } = machine.code;
  return Array.from({ length: machine.start() }, (_, index) =>
    machine.successors.slice(index * words, (index + 1) * words),
  );
}

/** The first process that makes the step, if the machine has it. Reduced steps go first, as they do in a search. */
export function findMover(machine: Machine, from: Int32Array, to: Int32Array): number | undefined {
  const { words } = machine.code;
  const among = (count: number): number | undefined => {
    for (let index = 0; index < count; index++) {
      if (sameWords(machine.successors, index * words, to, 0, words)) return machine.movers[index];
    }
    return undefined;
  };
  return among(machine.expand(from, 0, 0)) ?? among(machine.expandFully(from, 0, 0));
}
