import { isMainThread } from "node:worker_threads";
import { ClaimClass, Outgrown, Status } from "../../src/machine/machine";
import { avalanche } from "../../src/store/hash";
import { countersToy, type Toy } from "./toy-machine";

export interface ToyRecipe {
  readonly counters: number;
  readonly size: number;
  readonly words?: number;
  /** The state in which every counter has this value fails. */
  readonly failAt?: number;
  /** Expanding the state in which every counter has this value throws `Outgrown`. */
  readonly outgrowAt?: number;
  /** Makes it a product with a claim, in place of the counters. */
  readonly maze?: Maze;
  /** What a worker does when it first expands a state. */
  readonly inWorker?: "exit" | "throw";
  /** A worker exits when it first records a state's edges. */
  readonly clerkExits?: boolean;
}

/** Counters that a worker thread can build again from `code.source`. The status of a worker's states has `BY_WORKER`. */
export function portableToy(recipe: ToyRecipe): Toy {
  const toy = recipe.maze ? mazeToy(recipe.maze) : countersToy(recipe.counters, recipe.size, recipe.words);
  const allAre = (state: readonly number[], value: number | undefined): boolean =>
    value !== undefined && state.filter((word) => word === value).length === recipe.counters;
  return {
    ...toy,
    source: JSON.stringify(recipe),
    classify: recipe.clerkExits ? () => (isMainThread ? ClaimClass.MayCycle : process.exit(7)) : toy.classify,
    status(state): number {
      if (allAre(state, recipe.outgrowAt)) throw new Outgrown({ kind: "fanOut" });
      if (!isMainThread && recipe.inWorker === "exit") process.exit(7);
      if (!isMainThread && recipe.inWorker === "throw") throw new Error("only in this worker");
      return (allAre(state, recipe.failAt) ? Status.Failed : 0) | (isMainThread ? 0 : BY_WORKER);
    },
  };
}

/** A random graph of rooms. Moves stay in a room or lead to a later one, and two rooms in three may have a cycle. */
export interface Maze {
  readonly seed: number;
  readonly rooms: number;
  readonly roomSize: number;
  /** The room whose accepting state is on a cycle. In the others it leads only onwards. */
  readonly cycleIn?: number;
}

function mazeToy({ seed, rooms, roomSize, cycleIn }: Maze): Toy {
  const random = (a: number, b: number): number => avalanche(avalanche(avalanche(seed) + a) + b) >>> 0;
  const next = ([room, place]: readonly number[]): number[][] => {
    const dice = random(room, place);
    const within = [(place + 1) % roomSize, 1 + (dice % (roomSize - 1))].map((target) => [room, target]);
    const later = room + 1 + ((dice >>> 8) % 40);
    const onwards = later < rooms ? [[later, 1 + ((dice >>> 16) % (roomSize - 1))]] : [];
    return place === 0 && room !== cycleIn ? onwards : [...within, ...onwards];
  };
  return {
    words: 2,
    initial: [[0, 1]],
    next,
    mover: () => 0,
    enabled: () => 1,
    classify: ([room, place]) => (room % 3 === 0 ? 0 : ClaimClass.MayCycle | (place === 0 ? ClaimClass.Accepting : 0)),
  };
}

export const BY_WORKER = Status.FirstInvariant;
