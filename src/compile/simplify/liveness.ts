import { type Expression, elementCount, type Reference, type Variable } from "../../ir/expression";
import { actionInputs, writtenVariables } from "../../ir/inputs";
import type { Action, ProcessType, Transition } from "../../ir/model";
import { actionTargets, visitExpression } from "../../ir/traverse";

/** Arrays up to this size are followed element by element, so that writing each in turn ends the old value's life. */
const MAX_SPLIT_ELEMENTS = 32;

/** Sets of variables, and of the elements of small arrays, as the bits of a bigint. */
class VariableBits {
  private readonly firstBits = new Map<Variable, number>();
  private readonly owners: Variable[] = [];

  whole(variable: Variable): bigint {
    const count = elementCount(variable);
    const width = count <= MAX_SPLIT_ELEMENTS ? count : 1;
    let first = this.firstBits.get(variable);
    if (first === undefined) {
      first = this.owners.length;
      this.firstBits.set(variable, first);
      for (let bit = 0; bit < width; bit++) this.owners.push(variable);
    }
    return BigInt(2 ** width - 1) << BigInt(first);
  }

  /** Undefined unless the reference always names one element that has a bit of its own. */
  element({ variable, indices }: Reference): bigint | undefined {
    if (elementCount(variable) > MAX_SPLIT_ELEMENTS) return undefined;
    let element = 0;
    for (const [at, index] of indices.entries()) {
      if (index.kind !== "constant" || index.value < 0 || index.value >= variable.dimensions[at]) return undefined;
      element = element * variable.dimensions[at] + index.value;
    }
    const whole = this.whole(variable);
    return (whole & -whole) << BigInt(element);
  }

  variables(bits: bigint): Variable[] {
    const found: Variable[] = [];
    for (let rest = bits; rest !== 0n; rest &= ~this.whole(found[found.length - 1])) {
      const digits = rest.toString(32);
      found.push(this.owners[5 * (digits.length - 1) + 31 - Math.clz32(Number.parseInt(digits[0], 32))]);
    }
    return found;
  }
}

/** Where one process may still read a variable's present value: the classical backward data-flow analysis. */
export class Liveness {
  private readonly bits = new VariableBits();
  private readonly live: bigint[];
  /** By transition id: the locations that offer it. */
  private readonly sources: number[][];

  constructor(
    type: ProcessType,
    private readonly isKept: (variable: Variable) => boolean,
  ) {
    const everywhere = this.read(type.provided ? [type.provided] : []);
    const uses = type.transitions.map(({ action }) => this.read(actionInputs(action, isKept)));
    const survivors = type.transitions.map(({ action }) => ~this.overwritten(action));
    const arrivals = type.locations.map((): number[] => []);
    this.sources = type.transitions.map(() => []);
    this.live = type.locations.map(({ levels }, at) => {
      let live = everywhere;
      for (const { id, target } of levels.flat()) {
        this.sources[id].push(at);
        arrivals[target].push(id);
        live |= uses[id];
      }
      return live;
    });
    // Sweeps run against the order of the text, so that each carries all variables through a whole loop body.
    const changed = type.locations.map(() => true);
    while (changed.includes(true)) {
      for (let at = changed.length - 1; at >= 0; at--) {
        if (!changed[at]) continue;
        changed[at] = false;
        for (const id of arrivals[at]) {
          for (const source of this.sources[id]) {
            const live = this.live[source] | (this.live[at] & survivors[id]);
            changed[source] ||= live !== this.live[source];
            this.live[source] = live;
          }
        }
      }
    }
  }

  liveAtAny(locations: Iterable<number>): Variable[] {
    return this.bits.variables(this.union(locations));
  }

  /** The variables that may hold a value after the step although nothing will read it, and did not before. */
  dyingAt({ id, action, target }: Transition, alsoHeld: readonly Variable[]): Variable[] {
    let held = this.union(this.sources[id]);
    for (const variable of [...writtenVariables(action), ...alsoHeld]) held |= this.bits.whole(variable);
    const after = this.live[target];
    return this.bits.variables(held & ~after).filter((variable) => (this.bits.whole(variable) & after) === 0n);
  }

  private union(locations: Iterable<number>): bigint {
    let live = 0n;
    for (const at of locations) live |= this.live[at];
    return live;
  }

  private read(expressions: readonly Expression[]): bigint {
    let bits = 0n;
    for (const expression of expressions) {
      visitExpression(expression, (part) => {
        if (part.kind !== "read" || !this.isKept(part.reference.variable)) return;
        bits |= this.bits.element(part.reference) ?? this.bits.whole(part.reference.variable);
      });
    }
    return bits;
  }

  private overwritten(action: Action): bigint {
    const parts =
      action.kind === "initialize"
        ? action.initializers.map(({ variable }) => this.bits.whole(variable))
        : actionTargets(action).map((target) => this.bits.element(target) ?? 0n);
    return parts.reduce((all, part) => all | part, 0n);
  }
}
