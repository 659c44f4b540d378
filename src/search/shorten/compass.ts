/** A value that changes at most this often along a path is likely to need just the right moment. */
const RARE = 8;

/** What a path shows of one value of the state. Values stay where they are in their word. */
interface Gauge {
  readonly mask: number;
  /** How many changes lead from each value to the last. */
  readonly distances: Map<number, number>;
  /** For a value that the path never has. */
  unknown: number;
  /** The states that follow a change, up to one more than `RARE`. */
  readonly changes: number[];
}

/**
 * Estimates how far a state is from the end of a path. Each variable and counter is taken on its own, as if it could
 * make any change that it makes along the path whatever the others hold, and the changes that they need are added up.
 */
export class Compass {
  /** By word, once it is seen to change: most words of a wide state never do along a short path. */
  private readonly gauges: Gauge[][] = [];
  private readonly end: Int32Array;

  constructor(
    private readonly valueStarts: Int32Array,
    path: readonly Int32Array[],
  ) {
    this.end = path[path.length - 1];
    for (let index = path.length - 1; index > 0; index--) {
      this.forEachChange(path[index - 1], 0, path[index], 0, (gauge, before, after) => {
        if (gauge.changes.length <= RARE) gauge.changes.push(index);
        learn(gauge, before, after);
      });
    }
  }

  /** The indices of the states that follow a rare change, in order. */
  landmarks(): number[] {
    const rare = this.gauges.flat().flatMap(({ changes }) => (changes.length <= RARE ? changes : []));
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

  private gaugesOf(word: number): Gauge[] {
    this.gauges[word] ??= masksFrom(this.valueStarts[word]).map((mask) => ({
      mask,
      distances: new Map([[this.end[word] & mask, 0]]),
      unknown: 1,
      changes: [],
    }));
    return this.gauges[word];
  }

  private forEachChange(
    from: Int32Array,
    fromOffset: number,
    to: Int32Array,
    toOffset: number,
    visit: (gauge: Gauge, before: number, after: number) => void,
  ): void {
    for (let word = 0; word < this.valueStarts.length; word++) {
      const before = from[fromOffset + word];
      const after = to[toOffset + word];
      if (before === after) continue;
      for (const gauge of this.gaugesOf(word)) {
        if (((before ^ after) & gauge.mask) !== 0) visit(gauge, before & gauge.mask, after & gauge.mask);
      }
    }
  }
}

/** Each runs from one set bit up to the next. */
function masksFrom(starts: number): number[] {
  const masks: number[] = [];
  for (let rest = starts; rest !== 0; ) {
    const start = rest & -rest;
    rest ^= start;
    masks.push(((rest & -rest) - start) | 0);
  }
  return masks;
}

function learn(gauge: Gauge, before: number, after: number): void {
  const { distances } = gauge;
  const distance = (distances.get(after) ?? 0) + 1;
  if (distance >= (distances.get(before) ?? Number.POSITIVE_INFINITY)) return;
  distances.set(before, distance);
  gauge.unknown = Math.max(gauge.unknown, distance + 1);
}
