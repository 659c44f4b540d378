import { findComponents } from "../../base/components";
import { type Field, maskOf, masksOf } from "../layout/packing";

/** An element's number, or code that computes one within bounds. */
export type Element = number | string;

interface Uses {
  readonly masks: number[];
  readonly callees: number[];
}

/** Notes, as functions are written, which bits of a stored state each of them can read or change. */
export class Footprints {
  private readonly numbers = new Map<string, number>();
  private readonly uses: Uses[] = [];
  private current: Uses;
  private totals: number[][] | undefined;

  constructor(private readonly words: number) {
    this.current = this.uses[this.numberOf("")];
  }

  /** What follows is about this function. */
  enter(name: string): void {
    this.current = this.uses[this.numberOf(name)];
  }

  call(name: string): void {
    this.current.callees.push(this.numberOf(name));
  }

  /** Scratch words are left out, since a step writes them before it reads them. */
  touch(field: Field, element: Element = "any"): void {
    for (const [word, mask] of typeof element === "number" ? [maskOf(field, element)] : masksOf(field)) {
      if (word < this.words) this.current.masks[word] |= mask;
    }
  }

  /** A mask for each word, for the function and all that it calls. Ask only once all of those are written. */
  of(name: string): number[] {
    this.totals ??= this.spread();
    return [...this.totals[this.numberOf(name)]];
  }

  private spread(): number[][] {
    const totals = this.uses.map(({ masks }) => masks);
    for (const members of findComponents(this.uses.map(({ callees }) => callees)).members) {
      const reached = members.flatMap((member) => [member, ...this.uses[member].callees]);
      const total = this.union(reached.map((other) => totals[other]));
      for (const member of members) totals[member] = total;
    }
    return totals;
  }

  private union(all: readonly (readonly number[])[]): number[] {
    const union = new Array<number>(this.words).fill(0);
    for (const masks of all) for (let word = 0; word < this.words; word++) union[word] |= masks[word];
    return union;
  }

  private numberOf(name: string): number {
    const number = this.numbers.get(name) ?? this.uses.push({ masks: this.union([]), callees: [] }) - 1;
    this.numbers.set(name, number);
    return number;
  }
}
