import { checkpoint } from "../base/limits";
import { ClaimClass, type Machine, NO_MOVER, Outgrown, Status } from "../machine/machine";
import type { Search, SearchSettings } from "../machine/search";
import { type Analysis, RecordingSearch } from "../search/bfs/recording-search";
import { Goals } from "../search/goals";
import { ANALYSIS_BYTES_PER_NODE, type FairComponents, findFairComponents } from "../search/graph/components";
import type { StateGraph } from "../search/graph/state-graph";
import { SlicedSearch, type Steps } from "../search/strategy";
import { Budget } from "../store/memory";
import type { StateStore } from "../store/state-store";
import type { Canonicaliser } from "./canonical/machine";
import { Partition } from "./partition";

/** How a machine's successors are made representatives. */
export interface Representation {
  /** The machine without symmetry. */
  readonly machine: Machine;
  readonly canonicaliser: Canonicaliser;
  /** By position: the pids of its agent. */
  readonly pids: readonly (readonly number[])[];
}

/**
 * Shows that a product has no fair accepting cycle, on a graph of representatives (Emerson and Sistla, "Utilizing
 * symmetry when model-checking under fairness assumptions", 1997). If it has one, this throws `Outgrown`, and the search
 * without symmetry is left to find it.
 */
export function createFairSearch(
  machine: Machine,
  representation: Representation,
  fairness: "weak" | "strong",
  settings: SearchSettings,
): Search {
  const goals = new Goals(machine, Status.ClaimEnded);
  const budget = new Budget(settings.maxBytes, settings.memory, settings.lentBytes);
  const analysis = new FairCycles(representation, fairness);
  return new SlicedSearch(
    goals.findings,
    settings.limits,
    () => new RecordingSearch(machine, goals, settings, budget, analysis),
  );
}

/** What a process is seen to do somewhere in a component. */
const Seen = { Moving: 1, Enabled: 2, Disabled: 4 } as const;

/**
 * A real cycle stays within one component of the representatives, but a process changes its pid along the way. Each
 * node of the component gets a *frame*: for each pid there, the pid that the process had at the root, along a spanning
 * tree. An edge that disagrees with the frames closes a cycle on which one process takes another's place, and those two
 * are joined. Whatever a real process does on a real cycle is then done by some pid of its set. So if a whole set is
 * starved by the component, every real cycle in it is unfair, or avoids the nodes that enable that set.
 */
class FairCycles implements Analysis {
  readonly onlyMayCycle = true;
  readonly movers = false;
  readonly bytesPerState: number;
  readonly bytesPerEdge = 0;
  /** Pids from here on are never moved. */
  private readonly width: number;

  constructor(
    private readonly representation: Representation,
    private readonly fairness: "weak" | "strong",
  ) {
    this.width = 1 + Math.max(...representation.pids.flat());
    this.bytesPerState = ANALYSIS_BYTES_PER_NODE + this.width + 6;
  }

  *analyse(graph: StateGraph, { store }: { readonly store: StateStore }): Steps<boolean> {
    const within = graph.mayCycle();
    const work = { graph, store, frames: new Uint8Array(graph.size * this.width), queue: new Int32Array(graph.size) };
    for (;;) {
      yield;
      const components = findFairComponents(graph, { fairness: "none", accepting: true, within });
      if (!components) return false;
      const isFramed = new Uint8Array(graph.size);
      for (let node = 0; node < graph.size; node++) {
        if (!components.has(node)) within[node] = 0;
        else if (isFramed[node] === 0) this.prune(node, { ...work, components, isFramed }, within);
      }
    }
  }

  /** Takes out of `within` the nodes of the root's component that no fair cycle can pass. */
  private prune(root: number, work: Work, within: Uint8Array): void {
    const { graph, frames, queue } = work;
    const { width } = this;
    const sets = new Partition<number>();
    const seen = new Uint8Array(NO_MOVER + 1);
    const size = this.frame(root, work, sets, seen);
    const pidCount = Math.min(32 * graph.enabledWords, NO_MOVER);
    const rootPid = (node: number, pid: number): number => (pid < width ? frames[node * width + pid] : pid);
    const isEnabled = (node: number, pid: number): boolean => (graph.enabled(node, pid >> 5) & (1 << pid)) !== 0;
    const known = queue.subarray(0, size).filter((node) => graph.knowsEnabled(node));
    for (const node of known) {
      checkpoint();
      for (let pid = 0; pid < pidCount; pid++)
        seen[rootPid(node, pid)] |= isEnabled(node, pid) ? Seen.Enabled : Seen.Disabled;
    }
    for (let pid = 0; pid < width; pid++) seen[sets.find(pid)] |= seen[pid];
    const excuses = this.fairness === "weak" ? Seen.Moving | Seen.Disabled : Seen.Moving;
    const isStarved = Array.from(
      { length: pidCount },
      (_, pid) => (seen[sets.find(pid)] & (excuses | Seen.Enabled)) === Seen.Enabled,
    );
    if (!isStarved.includes(true)) throw new Outgrown({ kind: "symmetry" });
    const enablesStarved = (node: number): boolean =>
      isStarved.some((_, pid) => isEnabled(node, pid) && isStarved[rootPid(node, pid)]);
    for (const node of this.fairness === "weak" ? queue.subarray(0, size) : known.filter(enablesStarved))
      within[node] = 0;
  }

  /** Lists the component in the queue, and notes who moves in it. Returns its size. */
  private frame(root: number, work: Work, sets: Partition<number>, seen: Uint8Array): number {
    const { graph, store, frames, queue, components, isFramed } = work;
    const { machine, canonicaliser, pids } = this.representation;
    const { width } = this;
    const { successors, code } = machine;
    for (let pid = 0; pid < width; pid++) frames[root * width + pid] = pid;
    const frame = new Uint8Array(width);
    let size = 0;
    queue[size++] = root;
    isFramed[root] = 1;
    for (let next = 0; next < size; next++) {
      const node = queue[next];
      const offset = store.load(node, 0);
      const count = machine.expand(store.loaded, offset, 0);
      checkpoint(1 + count);
      // The graph has an edge for each successor that may be on a cycle, in the same order.
      let edge = graph.begin(node);
      for (let index = 0; index < count; index++) {
        if ((machine.classify(successors, index * code.words) & ClaimClass.MayCycle) === 0) continue;
        const [target, mover] = [graph.target(edge++), machine.movers[index]];
        if (!components.together(node, target)) continue;
        seen[mover < width ? frames[node * width + mover] : mover] |= Seen.Moving;
        for (let pid = 0; pid < width; pid++) frame[pid] = frames[node * width + pid];
        if (canonicaliser.canonicalise(successors, index * code.words)) {
          for (let at = 0; at < pids.length; at++) {
            const [own, earlier] = [pids[at], pids[canonicaliser.Q[at]]];
            for (let part = 0; part < own.length; part++) frame[own[part]] = frames[node * width + earlier[part]];
          }
        }
        if (isFramed[target] === 0) {
          frames.set(frame, target * width);
          isFramed[target] = 1;
          queue[size++] = target;
        }
        for (let pid = 0; pid < width; pid++) {
          if (frame[pid] !== frames[target * width + pid]) sets.join(frame[pid], frames[target * width + pid]);
        }
      }
      if (edge !== graph.end(node)) throw new Error("the graph does not have the machine's successors");
    }
    return size;
  }
}

interface Work {
  readonly graph: StateGraph;
  readonly store: StateStore;
  readonly components: FairComponents;
  readonly isFramed: Uint8Array;
  /** By node and pid. */
  readonly frames: Uint8Array;
  readonly queue: Int32Array;
}
