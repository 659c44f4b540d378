/** The part of an array's interface that is also cheap where items repeat too often to be kept one by one. */
export interface Sequence<Item> extends Iterable<Item> {
  readonly length: number;
  slice(start: number): Sequence<Item>;
}

/** The items of the parts in turn, without copying them. A part may occur many times. */
export function concatenation<Item>(parts: readonly Sequence<Item>[]): Sequence<Item> {
  return {
    length: parts.reduce((sum, { length }) => sum + length, 0),
    *[Symbol.iterator](): Iterator<Item> {
      for (const part of parts) yield* part;
    },
    slice(start: number): Sequence<Item> {
      let [first, offset] = [0, start];
      while (first < parts.length && offset >= parts[first].length) offset -= parts[first++].length;
      return first === parts.length ? [] : concatenation([parts[first].slice(offset), ...parts.slice(first + 1)]);
    },
  };
}
