import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { applyBinary } from "../../ir/arithmetic";
import { type BinaryOperator, type IntegerType, truncate } from "../../ir/expression";
import { binaryValues, exactly, fullDomain, type Values } from "../../ir/intervals";

/**
 * A function from states to integers, as an ordered decision diagram with many terminals (Bahar and others, "Algebraic
 * decision diagrams and their applications", 1993). An inner node branches on a slot's value. A leaf is a constant, or
 * an opaque term over slots that have too many values to branch on; a comparison of opaque terms is branched on as if
 * it were one more slot. The same object always means the same function. Without opaque terms the converse holds too.
 */
export interface Diagram {
  readonly id: number;
  /** Rises from the root. `LEAF` for a leaf. */
  readonly level: number;
  readonly children: readonly Diagram[];
  /** Of a leaf. It is a constant if there is only one. */
  readonly values: Values;
  /** All its leaves are 0 or 1. */
  readonly isTruth: boolean;
  /** Of an opaque leaf: the level of the lowest slot in it. */
  readonly depth: number;
}

/** The proof needs more work than it may take, or meets something that it cannot follow. */
export class Undecided extends Error {}

const LEAF = Number.POSITIVE_INFINITY;
const NO_VALUES = exactly(0);
/** Ids, and so nodes and comparisons, stay below this. Slots have whole levels, and comparisons lie between. */
export const MAX_WORK = 2 ** 22;

export function constantOf({ level, values }: Diagram): number | undefined {
  return level === LEAF && values.min === values.max ? values.min : undefined;
}

export class Diagrams {
  work = 0;
  private readonly leaves = new Map<string | number, Diagram>();
  /** By their hash, or the next number that is free. */
  private readonly nodes = new Map<string | number, Diagram>();
  private readonly results = new Map<unknown, Map<number, Diagram>>();
  /** By a hash of the operands, which it keeps with the result. */
  private readonly choices = new Map<number, readonly Diagram[]>();
  private readonly testLevels = new Map<string, number>();
  readonly false = this.constant(0);
  readonly true = this.constant(1);

  constructor(private readonly maxWork: number) {}

  get isExhausted(): boolean {
    return this.work > this.maxWork;
  }

  spend(work = 1): void {
    checkpoint(work);
    this.work += work;
    if (this.isExhausted) throw new Undecided();
  }

  constant(value: number): Diagram {
    return this.leaves.get(value) ?? this.add(this.leaves, value, LEAF, [], exactly(value), 0);
  }

  /** The slot at this level, with a branch for each value. */
  listed(level: number, values: readonly number[]): Diagram {
    const leaves = values.map((value) => this.constant(value));
    return this.node(level, leaves);
  }

  opaque(name: string, values: Values, depth: number): Diagram {
    if (values.min === values.max) return this.constant(values.min);
    return this.leaves.get(name) ?? this.add(this.leaves, name, LEAF, [], values, depth);
  }

  /** The condition must be 0 or 1. */
  ite(condition: Diagram, whenTrue: Diagram, whenFalse: Diagram): Diagram {
    if (condition === this.true || whenTrue === whenFalse) return whenTrue;
    if (condition === this.false) return whenFalse;
    if (whenTrue === this.true && whenFalse === this.false) return condition;
    const hash = mixed(mixed(condition.id, whenTrue.id), whenFalse.id);
    const known = this.choices.get(hash);
    if (known?.[0] === condition && known[1] === whenTrue && known[2] === whenFalse) return known[3];
    const { level, children } = topmost(topmost(condition, whenTrue), whenFalse);
    const parts: Diagram[] = [];
    for (let at = 0; at < children.length; at++)
      parts.push(this.ite(branch(condition, level, at), branch(whenTrue, level, at), branch(whenFalse, level, at)));
    const result = this.node(level, parts);
    this.choices.set(hash, [condition, whenTrue, whenFalse, result]);
    return result;
  }

  and(left: Diagram, right: Diagram): Diagram {
    return left === right || right === this.false ? right : this.ite(left, right, this.false);
  }

  or(left: Diagram, right: Diagram): Diagram {
    return left === right || right === this.true ? right : this.ite(left, this.true, right);
  }

  not(condition: Diagram): Diagram {
    return this.ite(condition, this.false, this.true);
  }

  without(condition: Diagram, excluded: Diagram): Diagram {
    return condition === excluded ? this.false : this.ite(excluded, this.false, condition);
  }

  truth(value: Diagram): Diagram {
    return value.isTruth ? value : this.binary("!=", value, this.false);
  }

  /** A division by zero gives any value. */
  binary(operator: Exclude<BinaryOperator, "&&" | "||">, left: Diagram, right: Diagram): Diagram {
    return this.combine(operator, left, right, (one, other) => this.onLeaves(operator, one, other));
  }

  /** True only where the two are sure to be equal. */
  same(left: Diagram, right: Diagram): Diagram {
    if (left === right) return this.true;
    return this.combine("same", left, right, (one, other) => this.constant(Number(one === other)));
  }

  /** What a variable of the type holds once the value is stored in it. */
  cut(value: Diagram, type: IntegerType): Diagram {
    const { low, high } = fullDomain(type);
    return this.combine(`${low}..${high}`, value, this.false, (leaf) => {
      const { min, max } = leaf.values;
      if (min >= low && max <= high) return leaf;
      if (min === max) return this.constant(truncate(min, type));
      return this.opaque(`${leaf.id} in ${low}..${high}`, { min: low, max: high }, leaf.depth);
    });
  }

  /** The leaves must be constants. */
  map(value: Diagram, change: (value: number) => number): Diagram {
    return this.combine(change, value, this.false, (leaf) => {
      const known = constantOf(leaf);
      if (known === undefined) throw new Undecided();
      return this.constant(change(known));
    });
  }

  /** Each value that it can have where `care` is true, with the condition for it. */
  cases(value: Diagram, care: Diagram): [value: number, condition: Diagram][] {
    const known = constantOf(value);
    if (known !== undefined) return care === this.false ? [] : [[known, this.true]];
    const unwanted = this.opaque("unwanted", { min: 0, max: 1 }, 0);
    const nodes = new Set([this.ite(care, value, unwanted)]);
    const found = new Set<number>();
    for (const node of nodes) {
      for (const child of node.children) nodes.add(child);
      if (node.level !== LEAF || node === unwanted) continue;
      this.spend(node.values.max - node.values.min + 1);
      for (let one = node.values.min; one <= node.values.max; one++) found.add(one);
    }
    return [...found].sort((a, b) => a - b).map((one) => [one, this.binary("==", value, this.constant(one))]);
  }

  private combine(
    operation: unknown,
    left: Diagram,
    right: Diagram,
    onLeaves: (left: Diagram, right: Diagram) => Diagram,
  ): Diagram {
    const results = entry(this.results, operation, () => new Map<number, Diagram>());
    const visit = (one: Diagram, other: Diagram): Diagram => {
      const { level, children } = topmost(one, other);
      if (level === LEAF) return onLeaves(one, other);
      return entry(results, one.id * 2 * MAX_WORK + other.id, () => {
        const parts = children.map((_, at) => visit(branch(one, level, at), branch(other, level, at)));
        if (parts.every((part) => part.level > level)) return this.node(level, parts);
        // A comparison of opaque leaves belongs higher up.
        const selects = (at: number): Diagram =>
          this.listed(
            level,
            parts.map((_, index) => Number(index === at)),
          );
        return parts.reduce((rest, part, at) => this.ite(selects(at), part, rest));
      });
    };
    return visit(left, right);
  }

  private onLeaves(operator: BinaryOperator, left: Diagram, right: Diagram): Diagram {
    const [one, other] = [constantOf(left), constantOf(right)];
    if (one !== undefined && other !== undefined) return this.constant(applyBinary(operator, one, other) ?? 0);
    if (operator === "!=") return this.not(this.onLeaves("==", left, right));
    if (operator === ">=") return this.not(this.onLeaves("<", left, right));
    if (operator === "<=") return this.not(this.onLeaves("<", right, left));
    if (operator === ">") return this.onLeaves("<", right, left);
    if (operator === "==" && left.id > right.id) return this.onLeaves("==", right, left);
    const name = `${left.id} ${operator} ${right.id}`;
    const values = binaryValues(operator, left.values, right.values);
    const depth = Math.max(left.depth, right.depth);
    if ((operator !== "==" && operator !== "<") || values.min === values.max) return this.opaque(name, values, depth);
    const level = entry(this.testLevels, name, () => depth + (this.testLevels.size + 1) / (2 * MAX_WORK));
    return this.node(level, [this.false, this.true]);
  }

  private node(level: number, children: readonly Diagram[]): Diagram {
    this.spend(children.length);
    let [hash, isRedundant] = [level | 0, true];
    for (const child of children) {
      hash = mixed(hash, child.id);
      isRedundant &&= child === children[0];
    }
    if (isRedundant) return children[0];
    for (; ; hash++) {
      const known = this.nodes.get(hash);
      if (!known) return this.add(this.nodes, hash, level, children, NO_VALUES, 0);
      if (known.level === level && known.children.every((child, at) => child === children[at])) return known;
    }
  }

  private add(
    table: Map<string | number, Diagram>,
    key: string | number,
    level: number,
    children: readonly Diagram[],
    values: Values,
    depth: number,
  ): Diagram {
    const isTruth = level === LEAF ? key === 0 || key === 1 : children.every((child) => child.isTruth);
    const diagram = { isTruth, id: this.leaves.size + this.nodes.size, level, children, values, depth };
    if (diagram.id >= MAX_WORK) throw new Undecided();
    table.set(key, diagram);
    return diagram;
  }
}

/** Small enough for V8 to keep unboxed. */
function mixed(hash: number, id: number): number {
  return Math.imul(Math.imul(hash, 0x9e3779b1) ^ (hash >>> 13) ^ id, 0x85ebca6b) >>> 3;
}

function topmost(one: Diagram, other: Diagram): Diagram {
  return other.level < one.level ? other : one;
}

function branch(diagram: Diagram, level: number, at: number): Diagram {
  return diagram.level === level ? diagram.children[at] : diagram;
}
