/** Between diagrams and the tuples in them. */

import { checkpoint } from "../../../base/limits";
import { type Diagram, EMPTY, type Forest, HEADER, UNIT } from "./forest";

export function singleton(forest: Forest, tuple: ArrayLike<number>, tail: Diagram = UNIT): Diagram {
  let node = tail;
  for (let level = tuple.length - 1; level >= 0 && node !== EMPTY; level--) {
    forest.push(tuple[level], node);
    node = forest.close(forest.edgesEnd - 2);
  }
  return node;
}

/** The least tuple of a set that is not empty. */
export function firstTuple({ nodes }: Forest, set: Diagram): number[] {
  const tuple: number[] = [];
  for (let node = set; node !== UNIT; node = nodes[node + HEADER + 1]) tuple.push(nodes[node + HEADER]);
  return tuple;
}

/** The nodes of a diagram by level, down to `UNIT`. */
export function levelsOf(forest: Forest, set: Diagram): Diagram[][] {
  const { nodes } = forest;
  const levels: Diagram[][] = [];
  for (let level = set === EMPTY ? [] : [set]; level.length > 0; ) {
    const next: Diagram[] = [];
    for (const node of level) {
      for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) {
        const child = nodes[at + 1];
        if (nodes[child + 1] === 0) nodes[child + 1] = next.push(child);
      }
    }
    for (const node of next) nodes[node + 1] = 0;
    levels.push(level);
    checkpoint(level.length);
    level = next;
  }
  return levels;
}

/** The number of tuples, exactly. */
export function countOf(forest: Forest, set: Diagram, levels = levelsOf(forest, set)): bigint {
  const { nodes } = forest;
  let below: (number | bigint)[] = [set === EMPTY ? 0 : 1];
  for (let level = levels.length - 2; level >= 0; level--) {
    const children = levels[level + 1];
    for (let index = 0; index < children.length; index++) nodes[children[index] + 1] = index;
    const counts = below;
    // Most counts are small, and a bigint is slow.
    below = levels[level].map((node) => {
      let sum: number | bigint = 0;
      for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) {
        const count = counts[nodes[nodes[at + 1] + 1]];
        const isSmall: boolean = typeof sum === "number" && typeof count === "number" && sum + count <= 2 ** 52;
        sum = isSmall ? Number(sum) + Number(count) : BigInt(sum) + BigInt(count);
      }
      return sum;
    });
    for (const child of children) nodes[child + 1] = 0;
    checkpoint(children.length);
  }
  return BigInt(below[0]);
}
