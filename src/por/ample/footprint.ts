import { asComparison } from "../../ir/comparison";
import { constant, type Expression, type Reference, truncate, type Variable } from "../../ir/expression";
import { actionInputs, failureInputs, mayFail } from "../../ir/inputs";
import { type ChannelInstance, isRendezvous, type System } from "../../ir/instance";
import type { Values } from "../../ir/intervals";
import type { Action } from "../../ir/model";
import { actionTargets, operands, someExpression } from "../../ir/traverse";
import type { ValueAnalysis } from "../../ir/value-analysis";
import { type Access, only, type Space } from "./access";
import { decide, type Valuation } from "./comparisons";
import { and, binary, FALSE, or, TRUE, withTruth } from "./conditions";
import { isRemote } from "./remote-references";

type ChannelAction = Extract<Action, { kind: "send" | "receive" }>;
type Connective = Extract<Expression, { kind: "binary" }>;

/** Longer lists of channels are kept as a range only. */
const MAX_LISTED_CHANNELS = 32;
/** Past this depth in a chain of `&&` and `||`, reads are taken to happen always. */
const MAX_CONNECTIVE_DEPTH = 12;

/** Whether the expression's value is beyond the reach of other processes. */
function isPrivate(expression: Expression): boolean {
  return !someExpression(expression, (part) => {
    if (part.kind === "read") return part.reference.variable.scope === "global";
    if (part.kind === "system") return part.value !== "pid";
    return !["constant", "unary", "binary", "conditional"].includes(part.kind);
  });
}

function isConnective(expression: Expression): expression is Connective {
  return expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||");
}

/** Collects the shared things that expressions and actions touch, as one process or a property evaluates them. */
export class Footprint {
  readonly accesses: Access[] = [];

  constructor(
    private readonly system: System,
    private readonly analysis: ValueAnalysis,
    private readonly valuesOf: Valuation,
  ) {}

  touch(space: Space, write: boolean, details: Partial<Access> = {}): void {
    if (details.when !== FALSE) this.accesses.push({ space, elements: only(0), write, when: TRUE, ...details });
  }

  value(expression: Expression, when = TRUE): void {
    if (isConnective(expression)) {
      this.truth(expression, undefined, when);
      return;
    }
    for (const operand of operands(expression)) this.value(operand, when);
    if (expression.kind === "read") this.read(expression.reference, { when });
    else if (isRemote(expression)) this.touch("everything", false, { when });
    else if (expression.kind === "system" && expression.value === "processCount") {
      for (const space of ["births", "deaths"] as const) this.touch(space, false, { when });
    } else if (expression.kind === "channelStatus" || expression.kind === "poll") this.inspect(expression, when);
    else if (expression.kind === "messageField") this.replaceChannels(this.analysis.channels(expression.channel));
  }

  /** An expression of which only the truth matters. `wanted` is as for a `Test`. */
  truth(expression: Expression, wanted: boolean | undefined, when = TRUE, depth = 0): void {
    if (expression.kind === "unary" && expression.operator === "!") {
      this.truth(expression.operand, wanted === undefined ? undefined : !wanted, when, depth);
    } else if (isConnective(expression)) {
      const { operator, left, right } = expression;
      const goesOn = operator === "&&";
      const isShallow = depth < MAX_CONNECTIVE_DEPTH;
      const rightDecides = isShallow && isPrivate(right) && failureInputs(left).every(isPrivate);
      const rightGoesOn = (): Expression => (mayFail(right) ? withTruth(right, goesOn) : this.possibly(right, goesOn));
      const leftMatters = rightDecides ? and(when, rightGoesOn()) : when;
      // Were the left side to skip the right one, a run-time error there could be lost.
      this.truth(left, wanted === goesOn ? wanted : undefined, leftMatters, depth + 1);
      this.truth(right, wanted, isShallow ? and(when, this.possibly(left, goesOn)) : when, depth + 1);
    } else {
      const { left, right, orders } = asComparison(expression);
      this.value(right, when);
      if (left.kind !== "read") {
        this.value(left, when);
        return;
      }
      for (const index of left.reference.indices) this.value(index, when);
      this.read(left.reference, { when, test: { expression, orders, bound: this.analysis.of(right), wanted } });
    }
  }

  /** `blockingShows`: something else happens if the action is not executable, such as an `else`. */
  action(action: Action, blockingShows: boolean): void {
    if (action.kind === "guard" || action.kind === "assert") {
      this.truth(action.condition, action.kind === "guard" && !blockingShows ? true : undefined);
      return;
    }
    for (const input of actionInputs(action, (variable) => this.system.model.unstored?.get(variable) !== "dropped")) {
      this.value(input);
    }
    for (const target of actionTargets(action)) this.write(target, action.kind === "assign" ? action.value : undefined);
    if (action.kind === "send" || action.kind === "receive") this.communicate(action, blockingShows);
  }

  /** The process starts to wait at this receive. */
  await(channel: Expression): void {
    this.touchChannels("waiting", true, channel, isRendezvous, { stored: only(1), selector: undefined });
  }

  /** The channels come into being or cease to exist. */
  replaceChannels(channels: readonly ChannelInstance[]): void {
    for (const { number } of channels) {
      for (const end of ["head", "tail"] as const) this.touch(end, true, { elements: only(number) });
    }
  }

  private communicate(action: ChannelAction, blockingShows: boolean): void {
    const { channel } = action;
    const isSend = action.kind === "send";
    const [own, other] = isSend ? (["tail", "head"] as const) : (["head", "tail"] as const);
    this.touchChannels(own, true, channel, () => true);
    const isBuffered = (candidate: ChannelInstance): boolean => !isRendezvous(candidate);
    if (isSend ? action.sorted : action.random) this.touchChannels(other, isSend, channel, isBuffered);
    if (!blockingShows) return;
    this.touchChannels(other, false, channel, isRendezvous);
    if (isSend) this.touchChannels("waiting", false, channel, isRendezvous);
    const when: Expression = { kind: "channelStatus", query: isSend ? "full" : "empty", channel };
    this.touchChannels(other, false, channel, isBuffered, { when });
  }

  /** A non-empty channel stays so, with the same first message, whatever is sent; likewise a non-full one. */
  private inspect(expression: Extract<Expression, { kind: "channelStatus" | "poll" }>, when: Expression): void {
    const { channel } = expression;
    const query = expression.kind === "poll" ? (expression.random ? "len" : "empty") : expression.query;
    const whenAt = (extreme: "empty" | "full"): Expression =>
      query.endsWith(extreme) ? and(when, { kind: "channelStatus", query: extreme, channel }) : when;
    this.touchChannels("head", false, channel, () => true, { when: whenAt("full") });
    this.touchChannels("tail", false, channel, () => true, { when: whenAt("empty") });
  }

  private touchChannels(
    space: Space,
    write: boolean,
    selector: Expression,
    accept: (channel: ChannelInstance) => boolean,
    details: Partial<Access> = {},
  ): void {
    const channels = this.analysis.channels(selector).filter(accept);
    if (channels.length === 0) return;
    const numbers = [...new Set(channels.map(({ number }) => number))];
    const listed = numbers.length > MAX_LISTED_CHANNELS ? undefined : numbers;
    const elements = { min: Math.min(...numbers), max: Math.max(...numbers), only: listed };
    this.touch(space, write, { elements, selector, ...details });
  }

  /** A private condition without which the expression cannot have this truth. */
  private possibly(expression: Expression, truth: boolean): Expression {
    const known = decide(expression, this.valuesOf);
    if (known !== undefined) return known === truth ? TRUE : FALSE;
    if (isPrivate(expression)) return withTruth(expression, truth);
    if (expression.kind === "unary" && expression.operator === "!") return this.possibly(expression.operand, !truth);
    if (!isConnective(expression)) return TRUE;
    const combine = (expression.operator === "&&") === truth ? and : or;
    return combine(this.possibly(expression.left, truth), this.possibly(expression.right, truth));
  }

  /** Scratch variables carry nothing from one process to another, and the bounds allow a constant no other value. */
  private isShared(variable: Variable): boolean {
    const cell = this.system.globals.cells.get(variable);
    return cell !== undefined && !this.system.model.unstored?.has(variable) && cell.domain.low !== cell.domain.high;
  }

  private read(reference: Reference, details: Partial<Access>): void {
    if (this.isShared(reference.variable)) this.touchElement(reference, false, details);
  }

  private write(reference: Reference, value: Expression | undefined): void {
    const { variable } = reference;
    if (!this.isShared(variable)) return;
    const values = value && this.analysis.of(value);
    const fits = ({ min, max }: Values): boolean =>
      truncate(min, variable.type) === min && truncate(max, variable.type) === max;
    const stored = values && fits(values) ? values : undefined;
    this.touchElement(reference, true, { stored, target: { kind: "read", reference } });
  }

  private touchElement({ variable, indices }: Reference, write: boolean, details: Partial<Access>): void {
    let [min, max] = [0, 0];
    let selector: Expression | undefined;
    for (const [at, length] of variable.dimensions.entries()) {
      const index = this.analysis.of(indices[at]);
      min = min * length + Math.max(0, index.min);
      max = max * length + Math.min(length - 1, index.max);
      selector = selector ? binary("+", binary("*", selector, constant(length)), indices[at]) : indices[at];
    }
    if (min <= max) this.touch(variable, write, { elements: { min, max }, selector, ...details });
  }
}
