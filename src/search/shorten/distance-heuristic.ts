import { checkpoint } from "../../base/limits";
import { masksFrom } from "../../machine/fields";
import type { StateSequence } from "../../machine/state-sequence";
import { RARE_CHANGES } from "../../store/tuning";

/** What a path shows of one value of the state. Values stay where they are in their word. */
interface ValueTable {
  readonly mask: number;
  /** How many changes lead from each value to the last. */
  readonly distances: Map<number, number>;
  /** For a value that the path never has. */
  unknown: number;
  /** The states that follow a change, up to one more than `RARE_CHANGES`. */
  readonly changes: number[];
}

/**
 * Estimates how far a state is from the end of a path. Each variable and counter is taken on its own, as if it could
 * make any change that it makes along the path whatever the others hold, and the changes that they need are added up.
 */
export class DistanceHeuristic {
  /** By word, once it is seen to change: most words of a wide state never do along a short path. */
  private readonly tables: ValueTable[][] = [];
  private readonly end: Int32Array;

  constructor(
    private readonly valueStarts: Int32Array,
    path: StateSequence,
  ) {
    this.end = path.at(-1);
    for (let index = path.length - 1; index > 0; index--) {
      checkpoint(path.width);
      this.forEachChange(
        path.words,
        (index - 1) * path.width,
        path.words,
        index * path.width,
        (table, before, after) => {
          if (table.changes.length <= RARE_CHANGES) table.changes.push(index);
          learn(table, before, after);
        },
      );
    }
  }

  /** The indices of the states that follow a rare change, in order. */
  landmarks(): number[] {
    const rare = this.tables.flat().flatMap(({ changes }) => (changes.length <= RARE_CHANGES ? changes : []));
    return [...new Set(rare)].sort((a, b) => a - b);
  }

  /** How much further from the end the second state is than the first. */
  change(from: Int32Array, fromOffset: number, to: Int32Array, toOffset: number): number {
    let change = 0;
    this.forEachChange(from, fromOffset, to, toOffset, ({ distances, unknown }, before, after) => {
      change += (distances.get(after) ?? unknown) - (distances.get(before) ?? unknown);
    });
    return change;
  }

  private tablesOf(word: number): ValueTable[] {
    this.tables[word] ??= masksFrom(this.valueStarts[word]).map((mask) => ({
      mask,
      distances: new Map([[this.end[word] & mask, 0]]),
      unknown: 1,
      changes: [],
    }));
    return this.tables[word];
  }

  private forEachChange(
    from: Int32Array,
    fromOffset: number,
    to: Int32Array,
    toOffset: number,
    visit: (table: ValueTable, before: number, after: number) => void,
  ): void {
    for (let word = 0; word < this.valueStarts.length; word++) {
      const before = from[fromOffset + word];
      const after = to[toOffset + word];
      if (before === after) continue;
      for (const table of this.tablesOf(word)) {
        if (((before ^ after) & table.mask) !== 0) visit(table, before & table.mask, after & table.mask);
      }
    }
  }
}

function learn(table: ValueTable, before: number, after: number): void {
  const { distances } = table;
  const distance = (distances.get(after) ?? 0) + 1;
  if (distance >= (distances.get(before) ?? Number.POSITIVE_INFINITY)) return;
  distances.set(before, distance);
  table.unknown = Math.max(table.unknown, distance + 1);
}
