import { checkpoint } from "../base/limits";
import { VectorSet } from "../base/vector-set";
import { Outgrown } from "./machine";

/**
 * How often a turn may go on by recursion before what is left of it is deferred. This bounds the stack. It also ends
 * merging, so each turn starts with all of it: an ample set's successors must be among those of a full expansion.
 */
export const FUEL = 300;

/**
 * Atomic sequences run by recursion. One that is too long for that is set aside here, and resumed from a flat loop
 * which also notices when it comes round to where it has been.
 */
export class DeferredSteps {
  private readonly states = new VectorSet();
  /** The states that each one leads to, one list after another. */
  private targets: number[] = [];
  private isDraining = false;

  constructor(private readonly maxBytes: number) {}

  /** `entry` says where to go on from the state. */
  defer(state: Int32Array, entry: number): void {
    const id = this.states.add(state, entry);
    if (this.isDraining) this.targets.push(id);
    if (this.states.bytes + 16 * this.targets.length > this.maxBytes) throw new Outgrown({ kind: "loopStates" });
  }

  /** Resumes everything that was set aside, and tells whether some sequence can go on for ever. */
  drain(resume: (state: Int32Array, entry: number) => void): boolean {
    const { states, targets } = this;
    if (states.size === 0) return false;
    const firstTargets = [0];
    this.isDraining = true;
    for (let id = 0; id < states.size; id++) {
      checkpoint(FUEL >> 4);
      resume(states.at(id), states.tagAt(id));
      firstTargets.push(targets.length);
    }
    // Kahn's topological sort, 1962, takes every node unless there is a cycle.
    const arrivals = new Int32Array(states.size);
    for (const target of targets) arrivals[target]++;
    const sorted = [...arrivals.keys()].filter((id) => arrivals[id] === 0);
    for (const id of sorted) {
      for (let at = firstTargets[id]; at < firstTargets[id + 1]; at++)
        if (--arrivals[targets[at]] === 0) sorted.push(targets[at]);
    }
    const isEndless = sorted.length < states.size;
    this.clear();
    return isEndless;
  }

  clear(): void {
    this.states.clear();
    this.targets = [];
    this.isDraining = false;
  }
}
