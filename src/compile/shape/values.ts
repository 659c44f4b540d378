import { applyBinary, applyUnary } from "../../ir/arithmetic";
import { type BinaryOperator, type Expression, type Reference, truncate } from "../../ir/expression";
import { MAX_PROCESSES } from "../../ir/model";
import { type Cell, type ChannelInstance, fullDomain, type ProcessInstance, type System, scopeOf } from "./system";

/** All values that an expression can have when it does not fail: an interval, and sometimes a list within it. */
export interface Values {
  readonly min: number;
  readonly max: number;
  readonly only?: readonly number[];
}

const ANY: Values = { min: -(2 ** 31), max: 2 ** 31 - 1 };
const BOOLEAN: Values = { min: 0, max: 1 };

function exactly(value: number): Values {
  return { min: value, max: value };
}

function oneOf(only: readonly number[]): Values {
  return only.length === 0 ? exactly(0) : { min: Math.min(...only), max: Math.max(...only), only };
}

function spanning(...bounds: number[]): Values {
  const [min, max] = [Math.min(...bounds), Math.max(...bounds)];
  return min < ANY.min || max > ANY.max ? ANY : { min: min | 0, max: max | 0 };
}

export function mayBe({ min, max, only }: Values, value: number): boolean {
  return min <= value && value <= max && (only?.includes(value) ?? true);
}

export function cellValues({ domain, type }: Cell): Values {
  if (domain.only) return oneOf(domain.only);
  const [min, max] = [truncate(domain.low, type), truncate(domain.high, type)];
  if (max - min === domain.high - domain.low) return { min, max };
  const { low, high } = fullDomain(type);
  return { min: low, max: high };
}

export function binaryValues(operator: BinaryOperator, left: Values, right: Values): Values {
  if (left.min === left.max && right.min === right.max) return exactly(applyBinary(operator, left.min, right.min) ?? 0);
  const natural = left.min >= 0 && right.min >= 0;
  switch (operator) {
    case "+":
      return spanning(left.min + right.min, left.max + right.max);
    case "-":
      return spanning(left.min - right.max, left.max - right.min);
    case "*":
      return spanning(left.min * right.min, left.min * right.max, left.max * right.min, left.max * right.max);
    case "/":
      if (right.min > 0) return spanning(...[left.min, left.max].flatMap((end) => [end / right.min, end / right.max]));
      return natural ? spanning(0, left.max) : ANY;
    case ">>":
      return natural ? spanning(0, left.max) : ANY;
    case "%": {
      // A remainder has the sign of the dividend, and is nearer to 0 than either operand.
      const reach = Math.max(0, right.max - 1, -right.min - 1);
      return spanning(Math.min(0, Math.max(left.min, -reach)), Math.max(0, Math.min(left.max, reach)));
    }
    case "&":
      return natural ? spanning(0, Math.min(left.max, right.max)) : ANY;
    case "|":
    case "^":
      return natural ? spanning(0, 2 ** (32 - Math.clz32(left.max | right.max)) - 1) : ANY;
    case "<<":
      return ANY;
    case "&&":
      return isZero(left) || isZero(right) ? exactly(0) : BOOLEAN;
    case "||":
      return mayBe(left, 0) && mayBe(right, 0) ? BOOLEAN : exactly(1);
    default:
      return BOOLEAN;
  }
}

export function isZero({ min, max }: Values): boolean {
  return min === 0 && max === 0;
}

/** Interval analysis of expressions as one process evaluates them, given that the shape is true. */
export class ValueAnalysis {
  private readonly known = new Map<Expression, Values>();

  constructor(
    private readonly system: System,
    private readonly process: ProcessInstance | undefined,
    private readonly valuesIn: (cell: Cell) => Values = cellValues,
  ) {}

  of(expression: Expression): Values {
    if (expression.kind === "constant") return exactly(expression.value);
    let values = this.known.get(expression);
    if (!values) {
      values = this.compute(expression);
      this.known.set(expression, values);
    }
    return values;
  }

  /** The row-major numbers of the elements that a reference can name without failing, in rising order. */
  elements({ variable, indices }: Reference): number[] {
    let elements = [0];
    variable.dimensions.forEach((length, dimension) => {
      const values = this.of(indices[dimension]);
      const allowed: number[] = [];
      for (let index = Math.max(0, values.min); index <= Math.min(length - 1, values.max); index++) allowed.push(index);
      elements = elements.flatMap((outer) => allowed.map((index) => outer * length + index));
    });
    return elements;
  }

  /** The channels that an expression can name. */
  channels(expression: Expression): ChannelInstance[] {
    const values = this.of(expression);
    return this.system.channels.filter(({ number }) => mayBe(values, number));
  }

  private compute(expression: Expression): Values {
    switch (expression.kind) {
      case "read":
        return this.read(expression.reference);
      case "unary": {
        const { min, max } = this.of(expression.operand);
        if (min === max) return exactly(applyUnary(expression.operator, min));
        if (expression.operator === "!") return BOOLEAN;
        return expression.operator === "-" ? spanning(-max, -min) : spanning(~max, ~min);
      }
      case "binary":
        return binaryValues(expression.operator, this.of(expression.left), this.of(expression.right));
      case "conditional": {
        const condition = this.of(expression.condition);
        const [whenTrue, whenFalse] = [this.of(expression.whenTrue), this.of(expression.whenFalse)];
        if (isZero(condition)) return whenFalse;
        return mayBe(condition, 0) ? spanning(whenTrue.min, whenTrue.max, whenFalse.min, whenFalse.max) : whenTrue;
      }
      case "system":
        if (expression.value === "pid") return exactly(Math.max(0, this.process?.pid ?? 0));
        return expression.value === "timeout" ? BOOLEAN : { min: 0, max: MAX_PROCESSES };
      case "channelStatus":
        // Not narrowed by the length's domain: a reduced search may never fill a queue that a full search would.
        return expression.query === "len" ? { min: 0, max: ANY.max } : BOOLEAN;
      case "poll":
      case "anyProcessAt":
      case "remoteLabel":
        return BOOLEAN;
      default:
        return ANY;
    }
  }

  private read(reference: Reference): Values {
    const { variable } = reference;
    const scope = scopeOf(this.system, this.process, variable);
    const numbers = scope.fixedChannels.get(variable);
    if (numbers) return oneOf(this.elements(reference).map((element) => numbers[element]));
    const cell = scope.cells.get(variable);
    return cell && this.system.model.unstored?.get(variable) !== "dropped" ? this.valuesIn(cell) : ANY;
  }
}
