import type { Fairness } from "../../../machine/search";
import { ANALYSIS_BYTES_PER_NODE, type FairComponents, findFairComponents } from "../../../search/scc/components";
import type { StateGraph } from "../../../search/scc/state-graph";
import type { Claim } from "./claims";
import { Predecessors } from "./predecessors";

/** Besides two bytes for each claim and one for each atom. */
export const LABELLING_BYTES_PER_NODE = ANALYSIS_BYTES_PER_NODE + 8;
export const LABELLING_BYTES_PER_EDGE = 4;

export interface Structure {
  readonly graph: StateGraph;
  /** False if the nodes that are not recorded are states yet to be expanded. */
  readonly complete: boolean;
  readonly fairness: Fairness;
  /** By atom, 1 for each recorded node where it is true. */
  readonly atoms: readonly Uint8Array[];
  /** 1 for each node where the atoms have no value, because one is a run-time error. Undefined if there is none. */
  readonly faulty?: Uint8Array;
}

/** Work that its caller can interrupt at each `yield`. */
export type Task<Result> = Generator<void, Result>;

/**
 * Labels a graph with claims, each in time linear in the graph (Clarke, Emerson and Sistla, "Automatic verification
 * of finite-state concurrent systems using temporal logic specifications", 1986). Any finite path can go on fairly,
 * so fairness matters only for staying somewhere for ever.
 *
 * On an incomplete graph a claim has two sets: where it surely holds, and where it possibly does, which takes in every
 * unexpanded state (Bruns and Godefroid, "Model checking partial state spaces with 3-valued temporal logics", 1999).
 * An atom without a value is treated likewise.
 */
export class Labelling {
  private readonly sure = new Map<Claim, Uint8Array>();
  private readonly possible: Map<Claim, Uint8Array>;
  private predecessors: Predecessors | undefined;

  constructor(readonly structure: Structure) {
    this.possible = structure.complete && !structure.faulty ? this.sure : new Map();
  }

  /** 1 for each node where the claim surely (or possibly) holds. */
  *label(claim: Claim, surely: boolean = true): Task<Uint8Array> {
    const known = surely ? this.sure : this.possible;
    let set = known.get(claim);
    if (!set) {
      set = this.settleUnexpanded(yield* this.compute(claim, surely), surely);
      known.set(claim, set);
      yield;
    }
    return set;
  }

  /** The fair cycles within a set. */
  cyclesWithin(within: Uint8Array): FairComponents | undefined {
    const { graph, fairness } = this.structure;
    return findFairComponents(graph, { fairness, accepting: false, within });
  }

  private *compute(claim: Claim, surely: boolean): Task<Uint8Array> {
    const { graph, atoms, faulty } = this.structure;
    switch (claim.kind) {
      case "constant":
        return new Uint8Array(graph.size).fill(Number(claim.value));
      case "atom": {
        const set = claim.value ? atoms[claim.index].slice() : complement(atoms[claim.index]);
        return faulty ? set.map((bit, node) => (faulty[node] ? Number(!surely) : bit)) : set;
      }
      case "deny":
        return complement(yield* this.label(claim.denied, !surely));
      case "both":
      case "either":
        return combine(yield* this.label(claim.left, surely), yield* this.label(claim.right, surely), claim.kind);
      case "next":
        return beforeSome(graph, yield* this.label(claim.goal, surely));
      case "reach": {
        const along = claim.along && (yield* this.label(claim.along, surely));
        return this.leadingTo((yield* this.label(claim.goal, surely)).slice(), along);
      }
      case "stay": {
        const along = yield* this.label(claim.along, surely);
        return this.leadingTo(this.restingPlaces(along), along);
      }
    }
  }

  /** Where a path can remain within the set: on a cycle, at a stop, or possibly beyond what is explored. */
  private restingPlaces(within: Uint8Array): Uint8Array {
    const { graph } = this.structure;
    const cycles = this.cyclesWithin(within);
    const places = new Uint8Array(graph.size);
    for (let node = 0; node < graph.size; node++) {
      if (!graph.hasEdges(node) || cycles?.has(node)) places[node] = within[node];
    }
    return places;
  }

  private leadingTo(goal: Uint8Array, along: Uint8Array | undefined): Uint8Array {
    if (!goal.includes(1)) return goal;
    this.predecessors ??= new Predecessors(this.structure.graph);
    return this.predecessors.extend(goal, along);
  }

  private settleUnexpanded(set: Uint8Array, surely: boolean): Uint8Array {
    const { graph, complete } = this.structure;
    const value = surely || complete ? 0 : 1;
    for (let node = 0; node < graph.size; node++) if (!graph.isRecorded(node)) set[node] = value;
    return set;
  }
}

function complement(set: Uint8Array): Uint8Array {
  const result = new Uint8Array(set.length);
  for (let node = 0; node < set.length; node++) result[node] = set[node] ^ 1;
  return result;
}

function combine(left: Uint8Array, right: Uint8Array, kind: "both" | "either"): Uint8Array {
  const needed = kind === "both" ? 2 : 1;
  const result = new Uint8Array(left.length);
  for (let node = 0; node < left.length; node++) result[node] = left[node] + right[node] >= needed ? 1 : 0;
  return result;
}

/** A state without steps is its own successor. */
function beforeSome(graph: StateGraph, goal: Uint8Array): Uint8Array {
  const result = new Uint8Array(graph.size);
  for (let node = 0; node < graph.size; node++) {
    let found = graph.hasEdges(node) ? 0 : goal[node];
    for (let edge = graph.begin(node), end = graph.end(node); edge < end && found === 0; edge += graph.stride) {
      found = goal[graph.target(edge)];
    }
    result[node] = found;
  }
  return result;
}
