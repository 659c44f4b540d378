import { type Bdd, BddTable, FALSE } from "./bdd";

/** Each atom's variable is a multiple of this, and the variables between belong to promises. */
const ATOM_SPACING = 1 << 16;

/**
 * Edge labels: functions of the atoms and of promises. A promise that is true puts an eventuality off,
 * and a run is accepted only if it leaves each promise false infinitely often. Promising more than
 * needed is always allowed, so one label stands for all the edges between two states: the 2^n edges
 * of n fairness conditions take 2n nodes.
 */
export class Labels extends BddTable {
  readonly promises: number[] = [];
  private readonly keepers = new Map<number, (label: Bdd) => Bdd>();

  /** The letters that a label allows, whatever they take in promises. */
  readonly letters = this.rebuilder((variable, low, high) =>
    isPromise(variable) ? high : this.node(variable, low, high),
  );

  private readonly allowMorePromises = this.rebuilder((variable, low, high) =>
    this.node(variable, low, isPromise(variable) ? this.or(low, high) : high),
  );

  atom(index: number): Bdd {
    return this.variable(index * ATOM_SPACING);
  }

  atomOf(variable: number): number {
    return Math.floor(variable / ATOM_SPACING);
  }

  /** A new promise, ordered beside the variable that it depends on, which keeps diagrams small. */
  newPromise(beside: number): Bdd {
    const promise = Math.max(beside, 0) + this.promises.length + 1;
    this.promises.push(promise);
    return this.variable(promise);
  }

  /** What is left of a label when the promise may not be made. */
  keeping(label: Bdd, promise: number): Bdd {
    let keep = this.keepers.get(promise);
    if (keep === undefined) {
      keep = this.rebuilder((variable, low, high) => (variable === promise ? low : this.node(variable, low, high)));
      this.keepers.set(promise, keep);
    }
    return keep(label);
  }

  /** Drops the ways to take an edge for which `better` reads the same letter with no more promises. */
  unless(label: Bdd, better: Bdd): Bdd {
    const rest = this.without(label, better);
    return rest === label ? label : this.allowMorePromises(rest);
  }

  union(labels: Iterable<Bdd>): Bdd {
    let union = FALSE;
    for (const label of labels) union = this.or(union, label);
    return union;
  }

  /** Adds to the label that a map holds for a target. */
  add<Target>(edges: Map<Target, Bdd>, target: Target, label: Bdd): void {
    this.budget.spend(4);
    if (label !== FALSE) edges.set(target, this.or(edges.get(target) ?? FALSE, label));
  }
}

function isPromise(variable: number): boolean {
  return variable % ATOM_SPACING !== 0;
}
