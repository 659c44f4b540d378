import type { Expression, ReceiveField, Reference, Variable } from "../../ir/expression";
import { isRendezvous, type ProcessInstance, type ScopeInstance, scopeOf } from "../../ir/instance";
import { mayBe } from "../../ir/intervals";
import { ValueAnalysis } from "../../ir/value-analysis";
import { layoutOf } from "../layout/layout";
import type { Field } from "../layout/packing";
import { ChannelCode, failsOnField, RENDEZVOUS_POLLED } from "./channels";
import { type Context, errorSite } from "./context";
import { isLiteral, literal, literalValue, readCode } from "./fields";
import type { Element } from "./footprints";
import { isAlive, placeTest, placeValue, processCount } from "./slots";

type Of<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

const COMPARISONS: Partial<Record<string, string>> = {
  "==": "===",
  "!=": "!==",
  "<": "<",
  "<=": "<=",
  ">": ">",
  ">=": ">=",
};
const STATUS_TESTS = { empty: "=== 0", nempty: "!== 0", full: "=== 0", nfull: "!== 0" } as const;

export function anyOf(conditions: readonly string[]): string {
  const open = conditions.filter((condition) => condition !== "false");
  return open.length === 0 ? "false" : `(${open.join(" || ")})`;
}

/** Expressions as one process evaluates them; with no process, as a property does. */
export class ExpressionCode {
  readonly analysis: ValueAnalysis;

  constructor(
    private readonly context: Context,
    private readonly process: ProcessInstance | undefined,
  ) {
    this.analysis = new ValueAnalysis(context.system, process);
  }

  /** Generates code, and tells whether it can set `bad`. */
  watching<T>(generate: () => T): { result: T; fallible: boolean } {
    const sites = this.context.failures.items.length;
    const result = generate();
    return { result, fallible: this.context.failures.items.length > sites };
  }

  /** Code for a 32-bit integer. */
  value(expression: Expression): string {
    const { result, fallible } = this.watching(() => {
      const test = this.test(expression);
      return test === undefined ? this.number(expression) : `(${test} ? 1 : 0)`;
    });
    const { min, max } = this.analysis.of(expression);
    return min === max && !fallible ? literal(min) : result;
  }

  /** Code for a boolean. */
  condition(expression: Expression): string {
    const { result, fallible } = this.watching(() => this.test(expression) ?? `(${this.number(expression)} !== 0)`);
    const { min, max } = this.analysis.of(expression);
    return min === max && !fallible ? `${min !== 0}` : result;
  }

  element({ variable, indices }: Reference): Element {
    const segments = variable.path.filter(({ length }) => length !== undefined);
    let element: Element = 0;
    variable.dimensions.forEach((length, dimension) => {
      let index = this.value(indices[dimension]);
      const { min, max } = this.analysis.of(indices[dimension]);
      if (min < 0 || max >= length) {
        const { name } = segments[dimension];
        const site = errorSite(this.context, (value) => `index ${value} is out of bounds for ${name}[${length}]`);
        index = `((t = ${index}) >>> 0 < ${length} ? t : fail(${site}, t))`;
      }
      if (typeof element === "number" && isLiteral(index)) element = element * length + literalValue(index);
      else element = element === 0 ? index : `(${element} * ${length} + ${index})`;
    });
    return element;
  }

  /** Undefined for a dropped variable. */
  fieldOf(variable: Variable, scope = scopeOf(this.context.system, this.process, variable)): Field | undefined {
    const cell = scope.cells.get(variable);
    return cell && this.context.layout.fields.get(cell);
  }

  channel(expression: Expression): ChannelCode {
    const { result: number, fallible } = this.watching(() => this.value(expression));
    const { min, max, only } = this.analysis.of(expression);
    const candidates = this.analysis.channels(expression);
    const certain = !fallible && candidates.length === (only ? new Set(only).size : max - min + 1) && min > 0;
    return ChannelCode.resolve(this.context, candidates, number, certain);
  }

  matches(fields: readonly ReceiveField[]): { field: number; value: string }[] {
    return fields.flatMap((entry, field) =>
      entry.kind === "match" ? [{ field, value: this.value(entry.value) }] : [],
    );
  }

  /** Boolean code for an expression that is naturally a test. */
  private test(expression: Expression): string | undefined {
    switch (expression.kind) {
      case "unary":
        return expression.operator === "!" ? `(!${this.condition(expression.operand)})` : undefined;
      case "binary": {
        const { operator, left, right } = expression;
        if (operator === "&&" || operator === "||")
          return `(${this.condition(left)} ${operator} ${this.condition(right)})`;
        const comparison = COMPARISONS[operator];
        return comparison && `(${this.value(left)} ${comparison} ${this.value(right)})`;
      }
      case "channelStatus": {
        const { query } = expression;
        if (query === "len") return undefined;
        const channel = this.channel(expression.channel);
        return `(${query.endsWith("full") ? channel.room() : channel.length()} ${STATUS_TESTS[query]})`;
      }
      case "poll":
        return this.poll(expression);
      case "anyProcessAt": {
        const { layout } = this.context;
        return anyOf(
          [...layout.slots, ...(layout.monitor ? [layoutOf(layout, layout.monitor).slot] : [])].map((slot) =>
            placeTest(this.context, slot, ({ process, location }) => process.type.locations[location][expression.mark]),
          ),
        );
      }
      case "remoteLabel":
        return this.remoteLabel(expression);
      default:
        return undefined;
    }
  }

  private number(expression: Expression): string {
    switch (expression.kind) {
      case "constant":
        return literal(expression.value);
      case "read": {
        const { variable } = expression.reference;
        return this.read(
          scopeOf(this.context.system, this.process, variable),
          variable,
          this.element(expression.reference),
        );
      }
      case "unary":
        return `(${expression.operator}${this.value(expression.operand)} | 0)`;
      case "binary":
        return this.arithmetic(expression);
      case "conditional":
        return `(${this.condition(expression.condition)} ? ${this.value(expression.whenTrue)} : ${this.value(expression.whenFalse)})`;
      case "channelStatus":
        return this.channel(expression.channel).length();
      case "messageField": {
        const channel = this.channel(expression.channel);
        return `(${channel.length()} > ${expression.message} ? ${channel.field(expression.field, `${expression.message}`)} : 0)`;
      }
      case "system":
        return this.systemValue(expression);
      case "processQuery":
        return this.queryCall(expression.query, this.value(expression.pid));
      case "remoteRead": {
        const { reference } = expression;
        const element = `${this.element(reference)}`;
        return this.remote(expression, `read${reference.variable.id}`, element, (process) =>
          this.read(process, reference.variable, "argument"),
        );
      }
      case "poll":
      case "anyProcessAt":
      case "remoteLabel":
        return this.value(expression);
    }
  }

  private read(scope: ScopeInstance, variable: Variable, element: Element): string {
    const numbers = scope.fixedChannels.get(variable);
    if (numbers) {
      if (typeof element === "number") return `${numbers[element]}`;
      return `${this.context.program.constant(`new Int32Array([${numbers.join(",")}])`)}[${element}]`;
    }
    const field = this.fieldOf(variable, scope);
    return field ? readCode(this.context.program, field, element) : `(${element}, 0)`;
  }

  private arithmetic({ operator, left, right }: Of<"binary">): string {
    const [a, b] = [this.value(left), this.value(right)];
    if (operator === "*") return `imul(${a}, ${b})`;
    if ((operator === "/" || operator === "%") && mayBe(this.analysis.of(right), 0)) {
      const site = errorSite(this.context, () => "division by zero");
      return `(${a} ${operator} (${b} || (fail(${site}, 0), 1)) | 0)`;
    }
    return "+-/%".includes(operator) ? `(${a} ${operator} ${b} | 0)` : `(${a} ${operator} ${b})`;
  }

  private systemValue({ value }: Of<"system">): string {
    const { last } = this.context.layout;
    switch (value) {
      case "pid":
        return `${Math.max(0, this.process?.pid ?? 0)}`;
      case "processCount":
        return processCount(this.context);
      case "last":
        return last ? readCode(this.context.program, last) : "0";
      case "timeout":
        return "timeout";
    }
  }

  private poll({ channel: name, fields, random }: Of<"poll">): string {
    const channel = this.channel(name);
    let usable = "";
    if (channel.candidates.some(isRendezvous)) {
      const site = errorSite(this.context, () => RENDEZVOUS_POLLED);
      usable = `(${channel.attribute(({ declaration }) => declaration.capacity)} !== 0 || fail(${site}, 0) !== 0) && `;
    }
    const matches = this.matches(fields);
    const last = matches.at(-1)?.field ?? 0;
    let fitting = "";
    if (channel.candidates.some((candidate) => failsOnField(candidate, last))) {
      const site = errorSite(this.context, () => `the channel's messages have no field ${last + 1}`);
      fitting = ` && (${channel.attribute((candidate) => Number(failsOnField(candidate, last)))} === 0 || fail(${site}, 0) !== 0)`;
    }
    return `(${usable}${channel.length()} !== 0 && ${channel.find(matches, random)} >= 0${fitting})`;
  }

  queryCall(query: Of<"processQuery">["query"], pid: string): string {
    const { context } = this;
    if (query === "enabled") {
      const own = this.process?.pid ?? -1;
      if (own < 0) return `canMove(${pid})`;
      const site = errorSite(context, () => "a process cannot ask whether it is itself enabled");
      return `((t = ${pid}) === ${own} ? fail(${site}, 0) : canMove(t))`;
    }
    const name = context.program.define(`${query}Of`, ["pid"], () => {
      const cases = context.layout.slots.map((slot, index) => {
        if (query === "location")
          return `case ${index}: return ${placeValue(context, slot, ({ location }) => location + 1)};`;
        const priorities = context.system.slots[index].map((process) => {
          const { priority } = layoutOf(context.layout, process);
          return `${isAlive(context, process)} ? ${priority ? readCode(this.context.program, priority) : 1} : `;
        });
        return `case ${index}: return ${priorities.join("")}0;`;
      });
      return `switch (pid) {\n${cases.join("\n")}\n}\nreturn 0;`;
    });
    return `${name}(${pid})`;
  }

  private remoteLabel(expression: Of<"remoteLabel">): string {
    const { context } = this;
    const locations = new Set(expression.locations);
    const isThere = (process: ProcessInstance): string =>
      placeTest(
        context,
        layoutOf(context.layout, process).slot,
        (place) => place.process === process && locations.has(place.location),
      );
    const pid = expression.pid && this.value(expression.pid);
    const ofType = context.system.processes.filter(({ processType }) => processType === expression.processType);
    if (pid && isLiteral(pid)) return anyOf(ofType.filter((process) => process.pid === literalValue(pid)).map(isThere));
    if (!pid && ofType.length <= 1) return anyOf(ofType.map(isThere));
    const name = `at${context.helpers.of(`at ${expression.locations.join()}`)}`;
    return `(${this.remote(expression, name, "0", (process) => `(${isThere(process)} ? 1 : 0)`)} !== 0)`;
  }

  /** Asks the process that a remote reference names; `ask` may use `argument`. */
  private remote(
    { processType, pid }: Of<"remoteLabel" | "remoteRead">,
    name: string,
    argument: string,
    ask: (process: ProcessInstance) => string,
  ): string {
    const { context } = this;
    const helper = context.program.define(`${name}_t${processType}${pid ? "" : "First"}`, ["pid", "argument"], () => {
      const ofType = context.system.slots.flat().filter((process) => process.processType === processType);
      const tests = ofType.map(
        (p) => `if (${pid ? `pid === ${p.pid} && ` : ""}${isAlive(context, p)}) return ${ask(p)};`,
      );
      return [...tests, "return 0;"].join("\n");
    });
    return `${helper}(${pid ? this.value(pid) : 0}, ${argument})`;
  }
}
