import type { Expression, Variable } from "../../ir/expression";
import type { Action, ChannelDeclaration, Model, ProcessType, Scope, Transition } from "../../ir/model";
import { counted, type Problems } from "./problems";
import { checkFits } from "./value-range";

/** The message format of the channels that a variable can name; "mixed" if they differ or cannot be traced. */
type Format = ChannelDeclaration["fields"] | "mixed";

function variableOf(expression: Expression): Variable | undefined {
  return expression.kind === "read" ? expression.reference.variable : undefined;
}

function scopesOf({ globals, processTypes }: Model): Scope[] {
  return [globals, ...processTypes.map(({ locals }) => locals)];
}

function merge(known: Format | undefined, added: Format): Format {
  if (known === undefined || known === added) return added;
  if (known === "mixed" || added === "mixed" || known.length !== added.length) return "mixed";
  return known.every(({ type }, field) => type.bits === added[field].type.bits) ? known : "mixed";
}

/** Each variable that an action stores in, with the value stored if it has an expression. */
function storesOf(action: Action, model: Model): [Variable, Expression | undefined][] {
  switch (action.kind) {
    case "assign":
      return action.target ? [[action.target.variable, action.value]] : [];
    case "initialize":
      return action.initializers.flatMap(({ variable, values }) =>
        values.map((value): [Variable, Expression] => [variable, value]),
      );
    case "receive":
      return action.fields.flatMap((field) => (field.kind === "store" ? [[field.target.variable, undefined]] : []));
    case "run":
      return model.processTypes[action.processType].parameters.map(({ variable }, at) => [
        variable,
        action.arguments[at],
      ]);
    default:
      return [];
  }
}

/** Follows channels from their declarations through assignments and parameters, in any order of execution. */
function inferFormats(model: Model): Map<Variable, Format> {
  const scopes = scopesOf(model);
  const actions: Action[] = [
    ...scopes.map(({ initializers }): Action => ({ kind: "initialize", initializers })),
    ...model.processTypes.flatMap(({ transitions }) => transitions.map(({ action }) => action)),
  ];
  const pending = scopes.flatMap(({ channels }) =>
    channels.map(({ variable, fields }): [Variable, Format] => [variable, fields]),
  );
  const copiedTo = new Map<Variable, Variable[]>();
  for (const [target, value] of actions.flatMap((action) => storesOf(action, model))) {
    if (target.type.name !== "chan" || (value?.kind === "constant" && value.value === 0)) continue;
    const source = value && variableOf(value);
    if (source?.type.name !== "chan") pending.push([target, "mixed"]);
    else if (copiedTo.has(source)) copiedTo.get(source)?.push(target);
    else copiedTo.set(source, [target]);
  }
  const formats = new Map<Variable, Format>();
  for (const [variable, format] of pending) {
    const merged = merge(formats.get(variable), format);
    if (merged === formats.get(variable)) continue;
    formats.set(variable, merged);
    for (const copy of copiedTo.get(variable) ?? []) pending.push([copy, merged]);
  }
  return formats;
}

interface Channels {
  readonly formats: ReadonlyMap<Variable, Format>;
  /** The variables that are declared with a channel of their own. */
  readonly declared: ReadonlySet<Variable>;
}

function checkMessage({ action, span }: Transition, { formats, declared }: Channels, problems: Problems): void {
  if (action.kind !== "send" && action.kind !== "receive") return;
  const channel = variableOf(action.channel);
  const format = channel && formats.get(channel);
  if (!channel || !format || format === "mixed") return;
  const name = channel.path.map((segment) => segment.name).join(".");
  const given = action.kind === "send" ? action.values.length : action.fields.length;
  if (given !== format.length) {
    const flattened = format.some(({ member }) => member) ? " (each field of a structure counts)" : "";
    const message = `a message on '${name}' has ${counted(format.length, "field")}${flattened}, but this ${action.kind} has ${given}`;
    // Shared code may wait on a channel that this model never uses, and a receive fails only if a message comes.
    if (action.kind === "receive" && !declared.has(channel)) problems.warn(span, message);
    else problems.error(span, message);
  } else if (action.kind === "send") {
    for (const [field, value] of action.values.entries()) {
      checkFits(value, format[field].type, `field ${field + 1} of '${name}'`, span, problems);
    }
  }
}

function offeredTransitions({ locations }: ProcessType): Set<Transition> {
  return new Set(locations.flatMap(({ levels }) => levels.flat()));
}

/** The process types that are active, or that one of those can start, and so on. */
function startableTypes({ initialProcesses, processTypes }: Model): Set<ProcessType> {
  const startable = new Set(initialProcesses.map(({ processType }) => processTypes[processType]));
  for (const type of startable) {
    for (const { action } of offeredTransitions(type)) {
      if (action.kind === "run") startable.add(processTypes[action.processType]);
    }
  }
  return startable;
}

/** Compares each send and receive with its channel's declaration, where that is known before the search. */
export function checkMessages(model: Model, problems: Problems): void {
  const declared = new Set(scopesOf(model).flatMap(({ channels }) => channels.map(({ variable }) => variable)));
  const channels = { formats: inferFormats(model), declared };
  for (const type of startableTypes(model)) {
    for (const transition of offeredTransitions(type)) checkMessage(transition, channels, problems);
  }
}
