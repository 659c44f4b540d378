/** Finds the values that a statement or a property depends on, for showing them. It decides nothing. */

import type { Snapshot } from "../codegen/stepper-types";
import { applyBinary, applyUnary } from "../ir/arithmetic";
import { type Expression, elementName, type Reference } from "../ir/expression";
import type { Action, Model } from "../ir/model";
import { actionExpressions, visitExpression } from "../ir/traverse";
import type { Names } from "./names";
import type { NamedValue } from "./trace";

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

  private add(part: Expression): void {
    if ("channel" in part) this.addChannel(part.channel);
    if (part.kind === "system" && part.value === "processCount") {
      this.found.set("_nr_pr", String(this.state.processes.length));
    }
    if (part.kind !== "read" && part.kind !== "remoteRead") return;
    const { variable } = part.reference;
    const element = this.element(part.reference);
    const value = this.evaluate(part);
    const owner = this.owner(part);
    if (element === undefined || value === undefined) return;
    if (variable.type.name === "chan" && this.state.channels[value - 1]) {
      this.addChannel(part);
      return;
    }
    const name = elementName(variable, element);
    const isRemote = part.kind === "remoteRead" && owner !== undefined;
    this.found.set(
      isRemote ? this.names.local(name, owner, this.state) : name,
      this.names.value(value, variable.type, this.state),
    );
  }

  private addChannel(expression: Expression): void {
    const number = this.evaluate(expression) ?? 0;
    const channel = this.state.channels[number - 1];
    if (!channel) return;
    const { capacity } = channel.declaration;
    const content = this.names.content(number, this.state);
    const full = channel.messages.length === capacity ? " (full)" : "";
    this.found.set(this.names.channel(number, this.state), capacity === 0 ? "rendezvous" : content + full);
  }

  private owner(read: Extract<Expression, { reference: Reference }>): number | undefined {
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

  /** Covers what indices are made of. Anything else is undefined, and its element is then not shown. */
  private evaluate(expression: Expression): number | undefined {
    switch (expression.kind) {
      case "constant":
        return expression.value;
      case "read":
      case "remoteRead": {
        const { variable } = expression.reference;
        const { globals, processes } = this.state;
        const scope = variable.scope === "global" ? globals : processes[this.owner(expression) ?? -1]?.locals;
        return scope?.get(variable)?.[this.element(expression.reference) ?? -1];
      }
      case "unary": {
        const operand = this.evaluate(expression.operand);
        return operand === undefined ? undefined : applyUnary(expression.operator, operand);
      }
      case "binary": {
        const left = this.evaluate(expression.left);
        const right = this.evaluate(expression.right);
        return left === undefined || right === undefined ? undefined : applyBinary(expression.operator, left, right);
      }
      case "conditional": {
        const condition = this.evaluate(expression.condition);
        if (condition === undefined) return undefined;
        return this.evaluate(condition === 0 ? expression.whenFalse : expression.whenTrue);
      }
      case "system":
        return expression.value === "pid" ? this.pid : undefined;
      default:
        return undefined;
    }
  }
}
