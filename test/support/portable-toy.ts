import { isMainThread } from "node:worker_threads";
import { Outgrown, Status } from "../../src/machine/machine";
import { avalanche } from "../../src/store/hash";
import { countersToy, type Toy } from "./toy-machine";

export interface ToyRecipe {
  readonly counters: number;
  readonly size: number;
  readonly words?: number;
  /** The state in which every counter has this value fails. */
  readonly failAt?: number;
  /** Each state has an ample set of one step, so that the reduced graph is full of cycles. */
  readonly reduced?: boolean;
  /** What a worker does when it first expands a state. */
  readonly inWorker?: "exit" | "throw" | "outgrow";
}

/** Counters that a worker thread can build again from `code.source`. The status of a worker's states has `BY_WORKER`. */
export function portableToy(recipe: ToyRecipe): Toy {
  const toy = countersToy(recipe.counters, recipe.size, recipe.words);
  const allAre = (state: readonly number[], value: number | undefined): boolean =>
    value !== undefined && state.filter((word) => word === value).length === recipe.counters;
  return {
    ...toy,
    source: JSON.stringify(recipe),
    ample: recipe.reduced
      ? (state) => [toy.next(state)[(avalanche(Number(state.join(""))) >>> 0) % recipe.counters]]
      : undefined,
    status(state): number {
      if (!isMainThread && recipe.inWorker === "outgrow") throw new Outgrown({ kind: "fanOut" });
      if (!isMainThread && recipe.inWorker === "exit") process.exit(7);
      if (!isMainThread && recipe.inWorker === "throw") throw new Error("only in this worker");
      return (allAre(state, recipe.failAt) ? Status.Failed : 0) | (isMainThread ? 0 : BY_WORKER);
    },
  };
}

export const BY_WORKER = Status.FirstInvariant;
