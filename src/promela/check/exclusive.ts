import { entry } from "../../base/memo";
import type { Problems } from "../../base/problems";
import type { Span } from "../../base/span";
import type { Expression } from "../../ir/expression";
import { keyOf } from "../../ir/key";
import type { Model } from "../../ir/model";

/** An `xr` or `xs`: the promise that no other process receives from the channel, or sends to it. */
export interface ExclusiveUse {
  readonly processType: number;
  readonly direction: "send" | "receive";
  readonly channel: Expression;
  readonly span: Span;
}

/** The same for two uses only if they plainly are of one channel, in one direction. */
function useKey(direction: string, channel: Expression): string | undefined {
  if (channel.kind !== "read") return undefined;
  const { variable, indices } = channel.reference;
  const isShared = variable.scope === "global" && indices.every(({ kind }) => kind === "constant");
  return isShared ? `${direction} ${keyOf(channel)}` : undefined;
}

/** No verdict rests on these promises, but one that the text belies shows that the model is not what its author meant. */
export function checkExclusiveUses(promises: readonly ExclusiveUse[], model: Model, problems: Problems): void {
  if (promises.length === 0) return;
  const users = new Map<string | undefined, Map<number, Span>>();
  for (const [type, { transitions }] of model.processTypes.entries()) {
    for (const { action, span } of transitions)
      if ("channel" in action) entry(users, useKey(action.kind, action.channel), () => new Map()).set(type, span);
  }
  const firsts = new Map<string, ExclusiveUse>();
  for (const promise of promises) {
    const { processType, direction, channel, span } = promise;
    const key = useKey(direction, channel);
    if (key === undefined) continue;
    const first = entry(firsts, key, () => promise);
    const word = direction === "send" ? "xs" : "xr";
    if (first.processType !== processType) {
      const message = `${model.processTypes[first.processType].name} has an ${word} for this channel too`;
      problems.error(span, message, { span: first.span, message: "declared here" });
      continue;
    }
    const isAlone = model.initialProcesses.filter((one) => one.processType === processType).length < 2;
    for (const [type, use] of users.get(key) ?? []) {
      if (type === processType && isAlone) continue;
      const rival = `${type === processType ? "another " : ""}${model.processTypes[type].name}`;
      const message = `this ${word} does not hold if ${rival} comes to its ${direction}, which SPIN would report as an error`;
      problems.warn(span, message, { span: use, message: `the ${direction}` });
      break;
    }
  }
}
