import type { Expression, Variable } from "../../ir/expression";
import type { Action, ChannelDeclaration, Model, ProcessType, Transition } from "../../ir/model";
import { counted, type Problems } from "./problems";
import { checkFits } from "./value-range";

/** The message format of the channels that a variable can name; "mixed" if they differ or cannot be traced. */
type Format = ChannelDeclaration["fields"] | "mixed";

function variableOf(expression: Expression): Variable | undefined {
  return expression.kind === "read" ? expression.reference.variable : undefined;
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
  const scopes = [model.globals, ...model.processTypes.map(({ locals }) => locals)];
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

function checkMessage({ action, span }: Transition, formats: Map<Variable, Format>, problems: Problems): void {
  if (action.kind !== "send" && action.kind !== "receive") return;
  const channel = variableOf(action.channel);
  const format = channel && formats.get(channel);
  if (!channel || !format || format === "mixed") return;
  const name = channel.path.map((segment) => segment.name).join(".");
  const given = action.kind === "send" ? action.values.length : action.fields.length;
  if (given !== format.length) {
    const flattened = format.some(({ member }) => member) ? " (each field of a structure counts)" : "";
    problems.error(
      span,
      `a message on '${name}' has ${counted(format.length, "field")}${flattened}, but this ${action.kind} has ${given}`,
    );
  } else if (action.kind === "send") {
    for (const [field, value] of action.values.entries()) {
      checkFits(value, format[field].type, `field ${field + 1} of '${name}'`, span, problems);
    }
  }
}

function offeredTransitions({ locations }: ProcessType): Set<Transition> {
  return new Set(locations.flatMap(({ levels }) => levels.flat()));
}

/** Compares each send and receive with its channel's declaration, where that is known before the search. */
export function checkMessages(model: Model, problems: Problems): void {
  const formats = inferFormats(model);
  for (const processType of model.processTypes) {
    for (const transition of offeredTransitions(processType)) checkMessage(transition, formats, problems);
  }
}
