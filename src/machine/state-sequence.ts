import { checkpoint } from "../base/limits";
import { copyWords } from "../base/words";

/** States of one width, end to end. An array of views would cost a hundred bytes more for each. */
export class StateSequence implements Iterable<Int32Array> {
  readonly length: number;

  constructor(
    readonly width: number,
    readonly words: Int32Array = new Int32Array(0),
  ) {
    this.length = words.length / width;
  }

  /** Copies the first `width` words of each state, in order. */
  static from(width: number, length: number, stateAt: (index: number) => Int32Array): StateSequence {
    const words = new Int32Array(length * width);
    for (let index = 0; index < length; index++) {
      checkpoint(width);
      copyWords(stateAt(index), 0, words, index * width, width);
    }
    return new StateSequence(width, words);
  }

  /** A view of a state that exists. A negative index counts from the end. */
  at(index: number): Int32Array {
    const offset = (index < 0 ? index + this.length : index) * this.width;
    return this.words.subarray(offset, offset + this.width);
  }

  slice(from: number, to: number = this.length): StateSequence {
    return new StateSequence(this.width, this.words.subarray(from * this.width, to * this.width));
  }

  concat(other: StateSequence): StateSequence {
    const words = new Int32Array(this.words.length + other.words.length);
    words.set(this.words);
    words.set(other.words, this.words.length);
    return new StateSequence(this.width, words);
  }

  *[Symbol.iterator](): Iterator<Int32Array> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}
