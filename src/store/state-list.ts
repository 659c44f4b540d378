import { checkpoint } from "../base/limits";
import { StateSequence } from "../machine/state-sequence";
import { type Budget, Region } from "./memory";
import { type Rows, rowsOf } from "./rows";

/** Each record is its hash, the number (from 1) of the record before it in its bucket, and then the state. */
const HASH = 0;
const EARLIER = 1;
const HEADER = 2;
const FIRST_BUCKETS = 64;

export const ABSENT = -1;

/** Distinct states, numbered in order of arrival. Buckets are chained newest first, so it can also serve as a stack. */
export class StateList {
  length = 0;
  private readonly records: Region;
  private readonly buckets: Region;
  private readonly stride: number;
  private readonly rows: Rows;

  constructor(
    readonly width: number,
    budget: Budget,
  ) {
    this.records = new Region(budget);
    this.buckets = new Region(budget);
    this.stride = HEADER + width;
    this.rows = rowsOf(width);
  }

  /** Holds each state at `offsetOf` its index, until the next addition. */
  get words(): Int32Array {
    return this.records.words;
  }

  offsetOf(index: number): number {
    return index * this.stride + HEADER;
  }

  copyOf(index: number): Int32Array {
    const offset = this.offsetOf(index);
    return this.words.slice(offset, offset + this.width);
  }

  /** Copies of the first states. */
  sequence(length: number): StateSequence {
    return StateSequence.from(this.width, length, (index) => this.words.subarray(this.offsetOf(index)));
  }

  /** The states that lead to one, given each one's parent, which for the first is `ABSENT`. */
  pathTo(index: number, parents: readonly number[]): StateSequence {
    const way: number[] = [];
    for (let at = index; at !== ABSENT; at = parents[at]) way.push(at);
    return StateSequence.from(this.width, way.length, (step) => this.copyOf(way[way.length - 1 - step]));
  }

  indexOf(states: Int32Array, offset: number): number {
    return this.find(states, offset, this.rows.hash(states, offset, 0));
  }

  /** The state's index, which is the old length if it is new, or `ABSENT` if there is no room for it. */
  add(states: Int32Array, offset: number): number {
    const hash = this.rows.hash(states, offset, 0);
    const known = this.find(states, offset, hash);
    if (known !== ABSENT) return known;
    const record = this.length * this.stride;
    if (!this.records.extend(record + this.stride)) return ABSENT;
    if (this.length === this.buckets.length && !this.growBuckets()) return ABSENT;
    const { words } = this.records;
    words[record + HASH] = hash;
    this.rows.copy(states, offset, words, record + HEADER);
    this.link(this.length);
    return this.length++;
  }

  /** Drops the latest states, and keeps their memory for those to come. */
  truncate(length: number): void {
    const { words } = this.records;
    while (this.length > length) {
      const record = --this.length * this.stride;
      this.buckets.words[words[record + HASH] & (this.buckets.length - 1)] = words[record + EARLIER];
    }
  }

  private find(states: Int32Array, offset: number, hash: number): number {
    if (this.length === 0) return ABSENT;
    const { words } = this.records;
    let index = this.buckets.words[hash & (this.buckets.length - 1)] - 1;
    while (index !== ABSENT) {
      const record = index * this.stride;
      if (words[record + HASH] === hash && this.rows.difference(words, record + HEADER, states, offset) === 0) break;
      index = words[record + EARLIER] - 1;
    }
    return index;
  }

  private link(index: number): void {
    const { words } = this.records;
    const bucket = words[index * this.stride + HASH] & (this.buckets.length - 1);
    words[index * this.stride + EARLIER] = this.buckets.words[bucket];
    this.buckets.words[bucket] = index + 1;
  }

  private growBuckets(): boolean {
    if (!this.buckets.ensure(Math.max(FIRST_BUCKETS, 2 * this.length))) return false;
    this.buckets.words.fill(0, 0, this.length);
    for (let index = 0; index < this.length; index++) {
      checkpoint();
      this.link(index);
    }
    return true;
  }
}
