import { copyWords } from "../store/words";

const FRAMES = 256;
const FIRST_WORDS = 256;
/** Growth stops at this many words, or at a few times the longest list. */
const USUAL_WORDS = 1 << 14;

/** The successors of the frames nearest the top of a depth-first stack, so that returning to one expands nothing. */
export class SuccessorLists {
  states = new Int32Array(FIRST_WORDS);
  private readonly offsets = new Int32Array(FRAMES);
  private readonly counts = new Int32Array(FRAMES);
  /** The depths that have a list. */
  private lowest = 0;
  private highest = -1;

  constructor(private readonly words: number) {}

  clear(): void {
    this.highest = -1;
  }

  has(depth: number): boolean {
    return depth >= this.lowest && depth <= this.highest;
  }

  offsetAt(depth: number): number {
    return this.offsets[depth % FRAMES];
  }

  countAt(depth: number): number {
    return this.counts[depth % FRAMES];
  }

  /** Forgets the lists of deeper frames, and those of all others if there is no room. */
  set(depth: number, successors: Int32Array, count: number): void {
    const length = count * this.words;
    let offset = this.has(depth - 1) ? this.offsetAt(depth - 1) + this.countAt(depth - 1) * this.words : 0;
    if (offset + length > this.states.length) {
      const wanted = Math.max(4 * length, Math.min(2 * this.states.length, USUAL_WORDS));
      if (wanted > this.states.length) this.states = new Int32Array(wanted);
      offset = 0;
    }
    this.lowest = offset === 0 ? depth : Math.max(this.lowest, depth - FRAMES + 1);
    this.highest = depth;
    this.offsets[depth % FRAMES] = offset;
    this.counts[depth % FRAMES] = count;
    copyWords(successors, 0, this.states, offset, length);
  }
}
