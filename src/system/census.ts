/** What a set of states is made of: the answer to "why is it so large?". */

import type { Position } from "../base/span";
import type { SparseState } from "./valuation";
import type { StateVariable, VariableTable } from "./variable";

/** What an engine has seen of a system's states. A front end turns it into a `Census`. */
export interface Survey {
  /** The values that the element has in the states in which it exists, in any order. */
  valuesOf(variable: StateVariable, element: number): readonly number[];
  /** The number of states from which some step marks the event. */
  statesMarking(event: number): number;
  hasHappened(event: number): boolean;
}

/** Each entry is one declaration, for all its elements and all the processes that have it. */
export interface Census {
  readonly variables: readonly VariableFigures[];
  readonly channels: readonly ChannelFigures[];
  readonly processes: readonly ProcessFigures[];
  readonly statements: readonly StatementFigures[];
}

export interface VariableFigures {
  readonly name: string;
  /** For a local. */
  readonly process?: string;
  readonly min: number;
  readonly max: number;
  /** How many different values it takes, counted up to `MAX_VALUES` for each element. A net's place has only its range. */
  readonly values?: number;
  /** Its elements, in all processes together, that take more than one value. */
  readonly varying?: number;
  /** What it takes to tell its values apart: the sum of log2 of each element's number of values. */
  readonly bits?: number;
  /** Every statement that writes it adds a positive constant. */
  readonly onlyGrows?: boolean;
}

export interface ChannelFigures {
  readonly name: string;
  readonly process?: string;
  readonly capacity: number;
  /** Inside atomic sequences too. */
  readonly longest: number;
  readonly filled: boolean;
}

export interface ProcessFigures {
  readonly name: string;
  /** How many different pids it has had. */
  readonly instances: number;
  /** Those that exist from the start. */
  readonly initial: number;
}

export interface StatementFigures extends Position {
  readonly process: string;
  readonly text: string;
  /** The number of states from which a step executes it. */
  readonly taken: number;
}

export function qualifiedName({ name, process }: { readonly name: string; readonly process?: string }): string {
  return process === undefined ? name : `${process}:${name}`;
}

export const MAX_VALUES = 2 ** 16;
const SMALL = 256;

/** How often a slot has had each value but 0. */
class Histogram {
  total = 0;
  private readonly small: number[] = [];
  private readonly large = new Map<number, number>();
  private low = Infinity;
  private high = -Infinity;

  add(value: number): void {
    const { small, large } = this;
    this.total++;
    if (value >>> 0 < SMALL) {
      while (small.length <= value) small.push(0);
      small[value]++;
    } else if (large.size < MAX_VALUES) large.set(value, (large.get(value) ?? 0) + 1);
    else if (!large.has(value)) {
      this.low = Math.min(this.low, value);
      this.high = Math.max(this.high, value);
    }
  }

  get entries(): [value: number, count: number][] {
    const extremes = this.low <= this.high ? [...new Set([this.low, this.high])] : [];
    return [
      ...[...this.small.entries()].filter(([, count]) => count > 0),
      ...this.large,
      ...extremes.map((value): [number, number] => [value, 1]),
    ];
  }
}

/** Surveys states that are given one by one. */
export class Tally implements Survey {
  states = 0;
  private readonly histograms: (Histogram | undefined)[] = [];
  private readonly markings: Float64Array;

  /** @param marks Where a machine notes events. */
  constructor(
    private readonly variables: VariableTable,
    private readonly marks: Uint8Array = new Uint8Array(),
  ) {
    this.markings = new Float64Array(marks.length);
  }

  add(state: SparseState): void {
    const { histograms } = this;
    this.states++;
    while (histograms.length < this.variables.owners.length) histograms.push(undefined);
    for (let at = 0; at < state.length; at += 2) {
      histograms[state[at]] ??= new Histogram();
      histograms[state[at]]?.add(state[at + 1]);
    }
  }

  /** Counts those of the first so many events that are marked, and clears them. */
  takeMarks(count: number): void {
    const { marks, markings } = this;
    for (let event = 0; event < count; event++) {
      if (marks[event] === 0) continue;
      marks[event] = 0;
      markings[event]++;
    }
  }

  valuesOf({ firstSlot, owner }: StateVariable, element: number): number[] {
    const histogram = this.histograms[firstSlot + element];
    const { presence } = owner ?? {};
    const existing = presence
      ? (this.histograms[presence.counter.firstSlot]?.entries ?? []).reduce(
          (sum, [code, count]) => sum + (presence.holds(code) ? count : 0),
          0,
        )
      : this.states;
    const values = histogram?.entries.map(([value]) => value) ?? [];
    if ((histogram?.total ?? 0) < existing) values.push(0);
    return values;
  }

  statesMarking(event: number): number {
    return this.markings[event] ?? 0;
  }

  hasHappened(event: number): boolean {
    return this.marks[event] > 0 || this.markings[event] > 0;
  }
}
