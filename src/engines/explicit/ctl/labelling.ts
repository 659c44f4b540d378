import { checkpoint } from "../../../base/limits";
import type { Fairness } from "../../../machine/search";
import { ANALYSIS_BYTES_PER_NODE, type FairComponents, findFairComponents } from "../../../search/graph/components";
import type { StateGraph } from "../../../search/graph/state-graph";
import type { Subformula } from "../../ctl/normal-form";
import { Predecessors } from "./predecessors";

/** Besides two bytes for each subformula and one for each atom. */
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
export type Task<Result> = Generator<undefined, Result>;

/**
 * Labels a graph with subformulas, each in time linear in the graph (Clarke, Emerson and Sistla, "Automatic verification
 * of finite-state concurrent systems using temporal logic specifications", 1986). Any finite path can go on fairly,
 * so fairness matters only to EG.
 *
 * On an incomplete graph a subformula has two sets: where it surely holds, and where it possibly does, which takes in every
 * unexpanded state (Bruns and Godefroid, "Model checking partial state spaces with 3-valued temporal logics", 1999).
 * An atom without a value is treated likewise.
 */
export class Labelling {
  private readonly sure = new Map<Subformula, Uint8Array>();
  private readonly possible: Map<Subformula, Uint8Array>;
  private predecessors: Predecessors | undefined;

  constructor(readonly structure: Structure) {
    this.possible = structure.complete && !structure.faulty ? this.sure : new Map();
  }

  /** 1 for each node where the subformula surely (or possibly) holds. */
  *label(subformula: Subformula, surely: boolean = true): Task<Uint8Array> {
    const known = surely ? this.sure : this.possible;
    let set = known.get(subformula);
    if (!set) {
      set = this.settleUnexpanded(yield* this.compute(subformula, surely), surely);
      known.set(subformula, set);
      yield;
    }
    return set;
  }

  /** For a subformula that has been labelled, or a part of one. */
  isSure(subformula: Subformula, node: number): boolean {
    return this.sure.get(subformula)?.[node] === 1;
  }

  /** The fair cycles within a set. */
  cyclesWithin(within: Uint8Array): FairComponents | undefined {
    const { graph, fairness } = this.structure;
    return findFairComponents(graph, { fairness, accepting: false, within });
  }

  private *compute(subformula: Subformula, surely: boolean): Task<Uint8Array> {
    const { graph, atoms, faulty } = this.structure;
    switch (subformula.kind) {
      case "constant":
        return new Uint8Array(graph.size).fill(Number(subformula.value));
      case "atom": {
        const set = subformula.value ? atoms[subformula.index].slice() : complement(atoms[subformula.index]);
        for (let node = 0; faulty && node < set.length; node++) if (faulty[node]) set[node] = Number(!surely);
        return set;
      }
      case "not":
        return complement(yield* this.label(subformula.operand, !surely));
      case "and":
      case "or":
        return combine(
          yield* this.label(subformula.left, surely),
          yield* this.label(subformula.right, surely),
          subformula.kind,
        );
      case "EX":
        return beforeSome(graph, yield* this.label(subformula.goal, surely));
      case "EU": {
        const along = subformula.along && (yield* this.label(subformula.along, surely));
        return this.leadingTo((yield* this.label(subformula.goal, surely)).slice(), along);
      }
      case "EG": {
        const along = yield* this.label(subformula.along, surely);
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
      checkpoint();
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
    for (let node = 0; node < graph.size; node++) {
      checkpoint();
      if (!graph.isRecorded(node)) set[node] = value;
    }
    return set;
  }
}

function complement(set: Uint8Array): Uint8Array {
  const result = new Uint8Array(set.length);
  for (let node = 0; node < set.length; node++) result[node] = set[node] ^ 1;
  return result;
}

function combine(left: Uint8Array, right: Uint8Array, kind: "and" | "or"): Uint8Array {
  const needed = kind === "and" ? 2 : 1;
  const result = new Uint8Array(left.length);
  for (let node = 0; node < left.length; node++) result[node] = left[node] + right[node] >= needed ? 1 : 0;
  return result;
}

/** A state without steps is its own successor. */
function beforeSome(graph: StateGraph, goal: Uint8Array): Uint8Array {
  const result = new Uint8Array(graph.size);
  for (let node = 0; node < graph.size; node++) {
    checkpoint();
    let found = graph.hasEdges(node) ? 0 : goal[node];
    for (let edge = graph.begin(node), end = graph.end(node); edge < end && found === 0; edge += graph.stride) {
      found = goal[graph.target(edge)];
    }
    result[node] = found;
  }
  return result;
}
