/** Finds the values that a statement or a property depends on, for showing them. It decides nothing. */

import type { Snapshot } from "../compile/stepper/types";
import { evaluate } from "../ir/arithmetic";
import { type Expression, elementName, type Reference } from "../ir/expression";
import type { Action, Model } from "../ir/model";
import { actionExpressions, visitExpression } from "../ir/traverse";
import type { Names } from "./names";
import type { NamedValue } from "./trace";

type Read = Extract<Expression, { reference: Reference }>;

export class Inspector {
  private readonly found = new Map<string, string>();

  /** `pid` is the process whose locals are in scope; a property has none. */
  constructor(
    private readonly model: Model,
    private readonly names: Names,
    private readonly state: Snapshot,
    private readonly pid?: number,
  ) {}

  valuesOfActions(actions: readonly Action[]): NamedValue[] {
    for (const action of actions) if ("channel" in action) this.addChannel(action.channel);
    return this.valuesOf(actions.flatMap(actionExpressions));
  }

  valuesOf(expressions: readonly Expression[]): NamedValue[] {
    for (const expression of expressions) visitExpression(expression, (part) => this.add(part));
    return [...this.found].map(([name, value]) => ({ name, value }));
  }

  /** Undefined if an index is out of bounds. */
  read(part: Read): NamedValue | undefined {
    const { variable } = part.reference;
    const element = this.element(part.reference);
    const value = this.evaluate(part);
    if (element === undefined || value === undefined) return undefined;
    const name = elementName(variable, element);
    return {
      name: part.kind === "remoteRead" ? this.names.local(name, this.owner(part) ?? 0, this.state) : name,
      value: this.names.value(value, variable.type, this.state),
    };
  }

  private add(part: Expression): void {
    if ("channel" in part) this.addChannel(part.channel);
    if (part.kind === "system" && part.value === "processCount") {
      this.found.set("_nr_pr", String(this.state.processes.length));
    }
    if (!("reference" in part)) return;
    const read = this.read(part);
    // A channel variable is worth a word only where it stands for a channel of another name.
    if (read && !`:${read.value}`.endsWith(`:${read.name}`)) this.found.set(read.name, read.value);
  }

  private addChannel(expression: Expression): void {
    const number = this.evaluate(expression) ?? 0;
    const channel = this.state.channels[number - 1];
    this.add(expression);
    if (!channel || channel.declaration.capacity === 0) return;
    const full = channel.messages.length === channel.declaration.capacity ? " (full)" : "";
    this.found.set(this.names.channel(number, this.state), this.names.content(number, this.state) + full);
  }

  private owner(read: Read): number | undefined {
    if (read.kind === "read") return this.pid;
    if (read.pid) return this.evaluate(read.pid);
    return this.state.processes.findIndex(({ type }) => type === this.model.processTypes[read.processType]);
  }

  private element({ variable, indices }: Reference): number | undefined {
    let element = 0;
    for (const [dimension, length] of variable.dimensions.entries()) {
      const index = this.evaluate(indices[dimension]);
      if (index === undefined || index < 0 || index >= length) return undefined;
      element = element * length + index;
    }
    return element;
  }

  private channelStatus({ query, channel }: Extract<Expression, { kind: "channelStatus" }>): number | undefined {
    const found = this.state.channels[(this.evaluate(channel) ?? 0) - 1];
    if (!found || found.declaration.capacity === 0) return undefined;
    const len = found.messages.length;
    const full = len === found.declaration.capacity;
    return Number({ len, empty: len === 0, nempty: len > 0, full, nfull: !full }[query]);
  }

  /** Covers what indices and most `provided` clauses are made of. Anything else is undefined. */
  evaluate(expression: Expression): number | undefined {
    return evaluate(expression, (part) => this.valueInState(part));
  }

  private valueInState(expression: Expression): number | undefined {
    switch (expression.kind) {
      case "read":
      case "remoteRead": {
        const { variable } = expression.reference;
        const { globals, processes } = this.state;
        const scope = variable.scope === "global" ? globals : processes[this.owner(expression) ?? -1]?.locals;
        return scope?.get(variable)?.[this.element(expression.reference) ?? -1];
      }
      case "conditional": {
        const condition = this.evaluate(expression.condition);
        if (condition === undefined) return undefined;
        return this.evaluate(condition === 0 ? expression.whenFalse : expression.whenTrue);
      }
      case "channelStatus":
        return this.channelStatus(expression);
      case "system":
        if (expression.value === "processCount") return this.state.processes.length;
        return expression.value === "pid" ? this.pid : undefined;
      default:
        return undefined;
    }
  }
}
