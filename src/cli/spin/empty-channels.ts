import { constant, type Expression, elementReference } from "../../ir/expression";
import { MAX_PROCESSES, type Model } from "../../ir/model";
import { someExpression, systemExpressions } from "../../ir/traverse";

export const EMPTY_CHANNELS_CHECK = "empty channels";

const TIMEOUT: Expression = { kind: "system", value: "timeout" };

/** Balanced, so that it is shallow however long. */
function anyOf(parts: readonly Expression[]): Expression {
  if (parts.length <= 1) return parts[0] ?? constant(0);
  const middle = parts.length >> 1;
  return { kind: "binary", operator: "||", left: anyOf(parts.slice(0, middle)), right: anyOf(parts.slice(middle)) };
}

function when(condition: Expression, whenTrue: Expression, whenFalse = constant(0)): Expression {
  return { kind: "conditional", condition, whenTrue, whenFalse };
}

function holdsMessages(channel: Expression): Expression {
  return when(channel, { kind: "channelStatus", query: "nempty", channel });
}

/** Adds the invariant of pan's `-q`: where no process can move, every channel is empty. */
export function withEmptyChannelsCheck(model: Model): Model {
  const { globals, processTypes, initialProcesses } = model;
  const grows = processTypes.some(({ transitions }) => transitions.some(({ action }) => action.kind === "run"));
  const pids = Array.from({ length: grows ? MAX_PROCESSES : initialProcesses.length }, (_, pid) => constant(pid));
  const local = processTypes.flatMap(({ locals }, processType) =>
    locals.channels.flatMap(({ variable, element }) =>
      pids.map(
        (pid): Expression => ({ kind: "remoteRead", processType, pid, reference: elementReference(variable, element) }),
      ),
    ),
  );
  const channels = [...globals.channels.map((_, index) => constant(index + 1)), ...local];
  // In a property `timeout` says that nobody can move without it, and `enabled` then tells who can move with it.
  const waits = systemExpressions(model).some((whole) =>
    someExpression(whole, (part) => part.kind === "system" && part.value === "timeout"),
  );
  const resumes = anyOf(waits ? pids.map((pid) => ({ kind: "processQuery", query: "enabled", pid })) : []);
  const expression = when(TIMEOUT, when(resumes, constant(0), anyOf(channels.map(holdsMessages))));
  const span = { file: model.files[0], start: 0, end: 0 };
  const atoms = [{ expression, span, text: "stopped with a message in a channel" }];
  const formula = { kind: "always", operand: { kind: "not", operand: { kind: "atom", index: 0 } } } as const;
  const property = { kind: "ltl", check: EMPTY_CHANNELS_CHECK, span, formula, atoms, text: "-q" } as const;
  return { ...model, properties: [...model.properties, property] };
}
