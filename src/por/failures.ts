import { type Expression, elementCount } from "../ir/expression";
import { mayFailGiven, writtenVariables } from "../ir/inputs";
import type { Model } from "../ir/model";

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

/** For an expression of a property, which can always read a declared channel. */
export function mayFailIn(model: Model, expression: Expression): boolean {
  const namesChannel = (channel: Expression, isBuffered: boolean): boolean =>
    isLasting(model, channel, Number(isBuffered));
  return mayFailGiven({ namesChannel, isProperty: true }, expression);
}
