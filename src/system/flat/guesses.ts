import { applyBinary } from "../../ir/arithmetic";
import type { FlatTerm } from "./terms";

/** Data with more values than this counts as having any value. */
const MAX_LISTED = 64;

/**
 * A guess at the values that each slot has when it is read, from the assignments met so far. It only says which cases
 * of a switch and which elements of an array are worth a command, and each use of it is checked.
 */
export class Guesses {
  /** A set has grown since it was listed, so that cases are missing. */
  isStale = false;
  /** Names each way in which a process has been seen to start. */
  readonly births = new Set<string>();
  private readonly values = new Map<number, Set<number>>();
  private readonly unbounded = new Set<number>();
  private readonly listed = new Set<number>();
  /** The slots that each slot is copied to. */
  private readonly copies = new Map<number, Set<number>>();

  startPass(): void {
    this.isStale = false;
    this.listed.clear();
  }

  /** The set itself, so that a loop over it also meets the values that its body adds. Call `list` after the loop. */
  setOf(slot: number): ReadonlySet<number> {
    let values = this.values.get(slot);
    if (!values) {
      values = new Set();
      this.values.set(slot, values);
    }
    return values;
  }

  add(slot: number, value: number, isData = true): void {
    const values = this.setOf(slot) as Set<number>;
    if (values.has(value) || this.unbounded.has(slot)) return;
    if (isData && values.size >= MAX_LISTED) {
      this.widen(slot);
      return;
    }
    values.add(value);
    this.isStale ||= this.listed.has(slot);
    for (const copy of this.copies.get(slot) ?? []) this.add(copy, value, isData);
  }

  assign(slot: number, term: FlatTerm, isData: boolean): void {
    if (term.kind === "constant") this.add(slot, term.value, isData);
    else if (term.kind === "binary") this.widen(slot);
    else if (term.kind === "conditional") {
      this.assign(slot, term.whenTrue, isData);
      this.assign(slot, term.whenFalse, isData);
    } else {
      this.copies.set(term.slot, (this.copies.get(term.slot) ?? new Set<number>()).add(slot));
      if (this.unbounded.has(term.slot)) this.widen(slot);
      for (const value of this.setOf(term.slot)) this.add(slot, value, isData);
    }
  }

  /** The values of the term; undefined if it may have any in its range. */
  list(term: FlatTerm, done = new Map<FlatTerm, ReadonlySet<number> | undefined>()): ReadonlySet<number> | undefined {
    if (term.kind === "constant") return new Set([term.value]);
    if (term.kind === "slot") {
      this.listed.add(term.slot);
      return this.unbounded.has(term.slot) ? undefined : this.setOf(term.slot);
    }
    if (term.high - term.low === 1) return new Set([term.low, term.high]);
    if (done.has(term)) return done.get(term);
    const sides = term.kind === "binary" ? [term.left, term.right] : [term.whenTrue, term.whenFalse];
    const [left, right] = sides.map((side) => this.list(side, done));
    let values: Set<number> | undefined;
    if (left && right && term.kind === "conditional") values = new Set([...left, ...right]);
    else if (left && right && term.kind === "binary" && left.size * right.size <= MAX_LISTED ** 2) {
      values = new Set([...left].flatMap((a) => [...right].map((b) => applyBinary(term.operator, a, b) ?? 0)));
    }
    done.set(term, values);
    return values;
  }

  private widen(slot: number): void {
    if (this.unbounded.has(slot)) return;
    this.unbounded.add(slot);
    this.isStale ||= this.listed.has(slot);
    for (const copy of this.copies.get(slot) ?? []) this.widen(copy);
  }
}
