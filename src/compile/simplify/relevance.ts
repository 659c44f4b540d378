import type { Expression, ReceiveField, Variable } from "../../ir/expression";
import { actionInputs, failureInputs } from "../../ir/inputs";
import type { Action, Initializer, Model } from "../../ir/model";
import { visitExpression } from "../../ir/traverse";

/** A variable, or the name of a set of message fields. */
type Item = Variable | string;

const CHECKED = "checked";
const SORTED = "sorted";

/** Which values can flow into which: the cone of influence (Clarke, Grumberg and Peled, "Model Checking", 1999). */
class Influence {
  private readonly needs = new Map<Item, Item[]>();

  constructor(
    private readonly model: Model,
    private readonly fixedChannels: ReadonlySet<Variable>,
  ) {}

  need(item: Item, needed: readonly Item[]): void {
    const list = this.needs.get(item) ?? [];
    for (const entry of needed) list.push(entry);
    this.needs.set(item, list);
  }

  flow(expressions: readonly Expression[], into: Item): void {
    for (const expression of expressions) {
      visitExpression(expression, (part) => {
        if (part.kind === "read" || part.kind === "remoteRead") this.need(into, [part.reference.variable]);
        if (part.kind === "messageField") this.need(CHECKED, this.fieldItems(part.channel, part.field));
        if (part.kind === "poll") this.match(part.channel, part.fields);
      });
    }
  }

  store(values: readonly Expression[], into: Item): void {
    this.flow(values, into);
    this.flow(values.flatMap(failureInputs), CHECKED);
  }

  initialize(initializers: readonly Initializer[]): void {
    for (const { variable, values } of initializers) this.store(values, variable);
  }

  act(action: Action): void {
    switch (action.kind) {
      case "send":
        this.flow([action.channel], CHECKED);
        // A sorted send compares whole messages, and a trace block may look at any field.
        if (action.sorted || this.model.eventMonitor) this.need(CHECKED, [SORTED]);
        action.values.forEach((value, field) => {
          for (const readers of this.readersOf(action.channel, field)) this.store([value], readers);
        });
        return;
      case "run":
        this.model.processTypes[action.processType].parameters.forEach(({ variable }, index) => {
          this.store([action.arguments[index]], variable);
        });
        return;
      case "receive":
        this.match(action.channel, action.fields);
        action.fields.forEach((entry, field) => {
          if (entry.kind === "store") this.need(entry.target.variable, this.fieldItems(action.channel, field));
        });
        break;
      case "assign":
        if (action.target) this.flow([action.value], action.target.variable);
        break;
      case "initialize":
        this.initialize(action.initializers);
        break;
    }
    this.flow(
      actionInputs(action, () => false),
      CHECKED,
    );
  }

  /** The items that need what is sent in this field. */
  readersOf(channel: Expression, field: number): Item[] {
    return [`${this.nameOf(channel) ?? "some"} ${field}`, `unknown ${field}`, SORTED];
  }

  closure(): Set<Item> {
    const reached = new Set<Item>([CHECKED]);
    for (const item of reached) for (const needed of this.needs.get(item) ?? []) reached.add(needed);
    return reached;
  }

  private match(channel: Expression, fields: readonly ReceiveField[]): void {
    fields.forEach(({ kind }, field) => {
      if (kind === "match") this.need(CHECKED, this.fieldItems(channel, field));
    });
  }

  /** A read from a known channel needs the sends to it and to unknown ones; any other read needs every send. */
  private fieldItems(channel: Expression, field: number): Item[] {
    const name = this.nameOf(channel);
    return name === undefined ? [`unknown ${field}`] : [`${name} ${field}`, `some ${field}`];
  }

  private nameOf(channel: Expression): number | undefined {
    if (channel.kind !== "read") return undefined;
    const { variable } = channel.reference;
    return this.fixedChannels.has(variable) ? variable.id : undefined;
  }
}

/** What can influence control flow, an assertion, a run-time error or a watched expression. */
export interface Relevance {
  variable(variable: Variable): boolean;
  sentField(channel: Expression, field: number): boolean;
}

export function findRelevant(model: Model, watched: readonly Expression[], assigned: ReadonlySet<Variable>): Relevance {
  const scopes = [model.globals, ...model.processTypes.map(({ locals }) => locals)];
  const declared = scopes.flatMap(({ channels }) => channels.map(({ variable }) => variable));
  const influence = new Influence(model, new Set(declared.filter((variable) => !assigned.has(variable))));
  influence.need(CHECKED, declared);
  influence.flow(watched, CHECKED);
  for (const { initializers } of scopes) influence.initialize(initializers);
  for (const { provided, transitions } of model.processTypes) {
    if (provided) influence.flow([provided], CHECKED);
    for (const { action } of transitions) influence.act(action);
  }
  const relevant = influence.closure();
  return {
    variable: (variable) => relevant.has(variable),
    sentField: (channel, field) => influence.readersOf(channel, field).some((item) => relevant.has(item)),
  };
}
