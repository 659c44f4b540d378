import { type Expression, elementCount } from "../ir/expression";
import { failsItself, writtenVariables } from "../ir/inputs";
import type { Model } from "../ir/model";
import { someExpression } from "../ir/traverse";

/** Whether the expression always names a channel that exists and has at least this capacity. */
function isLasting({ globals, processTypes }: Model, channel: Expression, capacity: number): boolean {
  if (channel.kind !== "read") return false;
  const { variable } = channel.reference;
  const declared = globals.channels.filter((one) => one.variable === variable && one.capacity >= capacity);
  return (
    declared.length === elementCount(variable) &&
    !processTypes.some(({ transitions }) =>
      transitions.some(({ action }) => writtenVariables(action).includes(variable)),
    )
  );
}

/** Like `mayFail`, but it knows that declared channels and remote variables can always be read. */
export function mayFailIn(model: Model, expression: Expression): boolean {
  return someExpression(expression, (part) => {
    if (part.kind === "channelStatus") return !isLasting(model, part.channel, 0);
    if (part.kind === "poll") return !isLasting(model, part.channel, 1);
    return failsItself(part.kind === "remoteRead" ? { kind: "read", reference: part.reference } : part);
  });
}
