import { counted } from "../../base/grouped";
import { checkpoint } from "../../base/limits";
import type { Problems } from "../../base/problems";
import type { Expression, Variable } from "../../ir/expression";
import type { ChannelDeclaration, Model } from "../../ir/model";
import { plainlyReachedSteps } from "./reachable-steps";
import { scopesOf, storesOf, storingActions } from "./stores";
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

/** Follows channels from their declarations through assignments and parameters, in any order of execution. */
function inferFormats(model: Model): Map<Variable, Format> {
  const pending = scopesOf(model).flatMap(({ channels }) =>
    channels.map(({ variable, fields }): [Variable, Format] => [variable, fields]),
  );
  const copiedTo = new Map<Variable, Variable[]>();
  for (const [target, value] of storingActions(model).flatMap((action) => storesOf(action, model))) {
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

/**
 * Compares each send and receive with its channel's declaration, where that is known before the search.
 * A fault that the search may never meet is only a warning, since SPIN verifies such a model.
 */
export function checkMessages(model: Model, problems: Problems): void {
  const formats = inferFormats(model);
  const reachable = plainlyReachedSteps(model);
  const declared = new Set(scopesOf(model).flatMap(({ channels }) => channels.map(({ variable }) => variable)));
  const steps = model.processTypes.flatMap(({ transitions }) => transitions);
  const sentFormats = new Set<Format | undefined>();
  for (const { action } of reachable) {
    const channel = action.kind === "send" && variableOf(action.channel);
    if (channel) sentFormats.add(formats.get(channel));
  }
  for (const step of steps) {
    checkpoint();
    const { action, span } = step;
    if (action.kind !== "send" && action.kind !== "receive") continue;
    const channel = variableOf(action.channel);
    const format = channel && formats.get(channel);
    if (!channel || !format || format === "mixed") continue;
    const name = channel.path.map((segment) => segment.name).join(".");
    const values = action.kind === "send" ? action.values : [];
    const given = action.kind === "send" ? values.length : action.fields.length;
    if (given === format.length || (given < format.length && action.kind === "receive" && action.peek)) {
      for (const [at, value] of values.entries())
        checkFits(value, format[at].type, `field ${at + 1} of '${name}'`, span, problems);
      continue;
    }
    const flattened = format.some(({ member }) => member) ? " (each field of a structure counts)" : "";
    const message = `a message on '${name}' has ${counted(format.length, "field")}${flattened}, but this ${action.kind} has ${given}`;
    const staysIdle = action.kind === "receive" && !declared.has(channel) && !sentFormats.has(format);
    if (reachable.has(step) && !staysIdle) problems.error(span, message);
    else problems.warn(span, message);
  }
}
