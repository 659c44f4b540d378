import { UNLIMITED } from "../../src/base/limits";
import { DEFAULT_MEMORY } from "../../src/base/memory";
import type { Machine, MachineCode } from "../../src/machine/machine";
import { Status } from "../../src/machine/machine";
import type { Path, Search, SearchEnd, SearchSettings } from "../../src/machine/search";
import type { BreadthFirstSearch } from "../../src/search/bfs/breadth-first";
import type { Recording } from "../../src/search/bfs/recorder";
import { type Analysis, RecordingSearch } from "../../src/search/bfs/recording-search";
import { Goals } from "../../src/search/goals";
import type { StateGraph } from "../../src/search/graph/state-graph";
import { SlicedSearch } from "../../src/search/strategy";
import { Budget } from "../../src/store/memory";

type State = readonly number[];

/** A hand-written transition system. A state is its words. */
export interface Toy {
  readonly words: number;
  readonly initial: readonly State[];
  readonly next: (state: State) => readonly State[];
  readonly startStatus?: number;
  readonly status?: (state: State) => number;
  readonly classify?: (state: State) => number;
  /** By default successor i is made by pid i. */
  readonly mover?: (state: State, index: number) => number;
  /** One word of enabled pids. Giving it compiles the toy for fairness. */
  readonly enabled?: (state: State) => number;
  /** The successors of `expand`, where they are a subset that needs the proviso. */
  readonly ample?: (state: State) => readonly State[] | undefined;
  /** What `code.source` says, so that another thread can build the same toy. */
  readonly source?: string;
}

const BATCH_LIMIT = 1024;
const MAX_FAN_OUT = 4096;

export function toyMachine(toy: Toy): Machine {
  const { words } = toy;
  const code: MachineCode = {
    source: toy.source ?? "",
    words,
    valueStarts: new Int32Array(words).fill(1),
    workWords: words,
    maxFanOut: MAX_FAN_OUT,
    maxLoopStates: 0,
    enabledWords: toy.enabled ? 1 : 0,
    probeCount: 0,
    claim: 0,
    cellNames: [],
    marks: new Uint8Array(0),
  };
  const successors = new Int32Array((BATCH_LIMIT + MAX_FAN_OUT) * words);
  const movers = new Uint8Array(BATCH_LIMIT + MAX_FAN_OUT);
  const status = new Int32Array(1);
  const enabled = new Int32Array(code.enabledWords);

  function read(states: Int32Array, offset: number): State {
    const state: number[] = [];
    for (let word = 0; word < words; word++) state.push(states[offset + word]);
    return state;
  }

  function expand(state: State, first: number, ample: readonly State[] | undefined): number {
    if (first > BATCH_LIMIT) throw new Error("expanded past the batch limit");
    const next = ample ?? toy.next(state);
    next.forEach((successor, index) => {
      successors.set(successor, (first + index) * words);
      movers[first + index] = toy.mover?.(state, index) ?? index;
    });
    status[0] = (toy.status?.(state) ?? 0) | (ample ? Status.Reduced | Status.NeedsProviso : 0);
    if (toy.enabled) enabled[0] = toy.enabled(state);
    return first + next.length;
  }

  return {
    code,
    successors,
    movers,
    batchLimit: BATCH_LIMIT,
    status,
    enabled,
    start(): number {
      successors.set(toy.initial.flat());
      status[0] = toy.startStatus ?? 0;
      return toy.initial.length;
    },
    expand(states, offset, first): number {
      const state = read(states, offset);
      return expand(state, first, toy.ample?.(state));
    },
    expandFully: (states, offset, first) => expand(read(states, offset), first, undefined),
    classify: (states, offset) => toy.classify?.(read(states, offset)) ?? 0,
    probe: () => new Int32Array(0),
  };
}

/** One-word states that number the nodes of a graph, from node 0. */
export function graphToy(edges: readonly (readonly number[])[]): Toy {
  return { words: 1, initial: [[0]], next: ([node]) => edges[node].map((target) => [target]) };
}

/** `counters` counters modulo `size`, spread over the words, each of which can step: size ** counters states. */
export function countersToy(counters: number, size: number, words: number = counters): Toy {
  const places = Array.from({ length: counters }, (_, counter) => Math.floor((counter * words) / counters));
  return {
    words,
    initial: [new Array(words).fill(0)],
    next: (state) => places.map((place) => state.with(place, (state[place] + 1) % size)),
  };
}

export function toySettings(overrides: Partial<SearchSettings> = {}): SearchSettings {
  return {
    store: "exact",
    maxBytes: 1 << 28,
    limits: UNLIMITED,
    memory: DEFAULT_MEMORY,
    workers: 1,
    startThread: () => {
      throw new Error("this search should start no thread");
    },
    largeFrom: 100_000,
    warmUpMilliseconds: 0,
    variant: 0,
    ...overrides,
  };
}

export async function runToEnd<Finding>(search: Search<Finding>): Promise<SearchEnd> {
  try {
    for (;;) {
      const end = await search.advance(20, Number.POSITIVE_INFINITY);
      if (end) return end;
    }
  } finally {
    search.close();
  }
}

/** Whether the path starts in an initial state and takes only steps of the toy. */
export function isPathOf(toy: Toy, path: Path | undefined): boolean {
  return (
    path !== undefined &&
    [...path.states].every((state, index) => {
      const choices = index === 0 ? toy.initial : toy.next([...path.states.at(index - 1)]);
      return choices.some((choice) => choice.every((word, place) => word === state[place]));
    })
  );
}

/** A breadth-first search that records the whole graph, which it gives once it is complete. */
export function recordingSearch(toy: Toy, recording: Recording, settings: SearchSettings) {
  const machine = toyMachine(toy);
  const recorded: { graph: StateGraph; search: BreadthFirstSearch }[] = [];
  const analysis: Analysis = {
    ...recording,
    bytesPerState: 0,
    bytesPerEdge: 0,
    *analyse(graph, search, isComplete) {
      yield;
      return isComplete && recorded.push({ graph, search }) > 0;
    },
  };
  const budget = new Budget(settings.maxBytes, settings.memory);
  const create = () => new RecordingSearch(machine, new Goals(machine, 0), settings, budget, analysis);
  return { search: new SlicedSearch<Path>(new Map(), settings.limits, create), recorded };
}

export function edgesOf(graph: StateGraph, node: number): number[] {
  const edges: number[] = [];
  for (let edge = graph.begin(node); edge < graph.end(node); edge += graph.stride) edges.push(edge);
  return edges;
}
