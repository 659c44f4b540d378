import { checkpoint } from "../base/limits";
import { enabledTransitions, fire, isTooFull, type Net } from "../ir/net";

/** Numbers the markings that a search meets, from 0 for the initial one, and counts the search's work. */
export class Markings {
  count = 0;
  /** In operations on numbers, roughly. */
  work = 0;
  /** Where the search has been, each transition that was enabled. */
  readonly wasEnabled: Uint8Array;
  private readonly size: number;
  private tokens = new Float64Array();
  private hashes = new Int32Array();
  /** Open addressing: a marking's number plus one. */
  private table = new Int32Array(32);
  /** The hash is linear, so each transition adds its own amount. */
  private readonly hashSteps: Int32Array;

  constructor(
    readonly net: Net,
    private readonly maxBytes: number,
  ) {
    this.size = net.initial.length;
    this.wasEnabled = new Uint8Array(net.transitions.length);
    const weightOf = (place: number): number => scrambled(place + 1) | 1;
    this.hashSteps = Int32Array.from(net.transitions, (arcs) =>
      arcs.reduce((sum, { place, change }) => (sum + Math.imul(weightOf(place), change)) | 0, 0),
    );
    this.release();
  }

  get bytes(): number {
    return this.count * (8 * this.size + BYTES_PER_VISIT);
  }

  /** Forgets all but the initial marking. */
  clear(): void {
    this.table = new Int32Array(32);
    this.count = 0;
    this.tokens.set(this.net.initial);
    this.enter(0);
  }

  /** As `clear`, and gives up the room that it has grown to. */
  release(): void {
    [this.tokens, this.hashes] = [new Float64Array(16 * this.size), new Int32Array(16)];
    this.clear();
  }

  /** A view that `successor` may outdate. */
  at(id: number): Float64Array {
    return this.tokens.subarray(id * this.size, (id + 1) * this.size);
  }

  /** Whether the first marking has at least the other's tokens in every place. */
  covers(id: number, other: number): boolean {
    const { tokens, size } = this;
    let place = 0;
    while (place < size && tokens[id * size + place] >= tokens[other * size + place]) place++;
    this.spend(2 * place);
    return place === size;
  }

  spend(work: number): void {
    this.work += work;
    checkpoint(work / 256);
  }

  enabled(id: number): number[] {
    const enabled = enabledTransitions(this.net, this.at(id));
    for (const transition of enabled) this.wasEnabled[transition] = 1;
    this.spend(WORK_PER_VISIT + 5 * this.net.transitions.length + 20 * enabled.length);
    return enabled;
  }

  /** Undefined if there is no room for it, or it has too many tokens. */
  successor(id: number, transition: number): number | undefined {
    const { size, count } = this;
    this.spend(WORK_PER_VISIT + size);
    if (this.bytes > this.maxBytes / 2) return undefined;
    if (count === this.hashes.length) this.grow();
    this.tokens.copyWithin(count * size, id * size, (id + 1) * size);
    const [marking, arcs] = [this.at(count), this.net.transitions[transition]];
    fire(arcs, marking);
    if (isTooFull(arcs, marking)) return undefined;
    return this.enter((this.hashes[id] + this.hashSteps[transition]) | 0);
  }

  /** Looks up the marking that lies after the last one. */
  private enter(hash: number): number {
    const { table, tokens, hashes, size, count } = this;
    let slot = scrambled(hash) & (table.length - 1);
    for (; table[slot] !== 0; slot = (slot + 1) & (table.length - 1)) {
      const id = table[slot] - 1;
      if (hashes[id] !== hash) continue;
      let place = 0;
      while (place < size && tokens[id * size + place] === tokens[count * size + place]) place++;
      if (place === size) return id;
    }
    hashes[count] = hash;
    table[slot] = ++this.count;
    if (2 * this.count > table.length) this.rehash();
    return count;
  }

  private grow(): void {
    const [tokens, hashes] = [new Float64Array(2 * this.tokens.length), new Int32Array(2 * this.hashes.length)];
    tokens.set(this.tokens);
    hashes.set(this.hashes);
    [this.tokens, this.hashes] = [tokens, hashes];
  }

  private rehash(): void {
    const table = new Int32Array(4 * this.table.length);
    for (let id = 0; id < this.count; id++) {
      let slot = scrambled(this.hashes[id]) & (table.length - 1);
      while (table[slot] !== 0) slot = (slot + 1) & (table.length - 1);
      table[slot] = id + 1;
    }
    this.table = table;
  }
}

/** What a search itself keeps of a marking, and does for it. */
const BYTES_PER_VISIT = 300;
const WORK_PER_VISIT = 200;

/** MurmurHash3's finaliser. */
export function scrambled(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
