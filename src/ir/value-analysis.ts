import { entry } from "../base/memo";
import type { Expression, Reference } from "./expression";
import { type Cell, type ChannelInstance, type ProcessInstance, type System, scopeOf } from "./instance";
import {
  ANY,
  BOOLEAN,
  binaryValues,
  domainValues,
  exactly,
  isZero,
  mayBe,
  oneOf,
  spanning,
  unaryValues,
  type Values,
} from "./intervals";
import { MAX_PROCESSES } from "./model";

/** Every process asks after the same few channels. */
const channelsByValues = new WeakMap<System, Map<string, readonly ChannelInstance[]>>();

/** Interval analysis of expressions as one process evaluates them, given that the shape is true. */
export class ValueAnalysis {
  private readonly known = new Map<Expression, Values>();

  constructor(
    private readonly system: System,
    private readonly process: ProcessInstance | undefined,
    private readonly valuesIn: (cell: Cell) => Values = domainValues,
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
  channels(expression: Expression): readonly ChannelInstance[] {
    const values = this.of(expression);
    const known = entry(channelsByValues, this.system, () => new Map<string, readonly ChannelInstance[]>());
    return entry(known, `${values.min} ${values.max} ${values.only}`, () =>
      this.system.channels.filter(({ number }) => mayBe(values, number)),
    );
  }

  private compute(expression: Expression): Values {
    switch (expression.kind) {
      case "read":
        return this.read(expression.reference);
      case "unary":
        return unaryValues(expression.operator, this.of(expression.operand));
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
