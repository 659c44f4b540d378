import { type Rows, rowsOf } from "./rows";
import { createGroup, createSieve, type Group, lineBitsFor, type Sieve } from "./sieve";
import { specialise } from "./specialise";

/** Drops keys that it has lately passed on. It looks at no table, so it can work while another thread inserts. */
export class Thinner {
  private readonly rows: Rows;
  private readonly group: Group;
  private readonly sieve: Sieve;

  constructor(
    private readonly words: number,
    source: Int32Array,
  ) {
    this.rows = rowsOf(words);
    this.group = createGroup(source, words);
    this.sieve = specialise(createSieve)(words, this.group, this.rows, lineBitsFor(words));
  }

  /** Copies those of the source's first keys that may be new, and returns how many. */
  thin(count: number, target: Int32Array): number {
    const { words, rows } = this;
    const { keys, offsets } = this.group;
    const kept = this.sieve.sift(count);
    for (let n = 0; n < kept; n++) rows.copy(keys, offsets[n], target, n * words);
    return kept;
  }

  /** Call if some key that it passed on has not been stored. */
  forget(): void {
    this.sieve.forget();
  }
}
