import { type Diagnostic, diagnostic } from "../base/diagnostic";
import { type EventKind, Events } from "../compile/lower/events";
import type { Variable } from "../ir/expression";
import { writtenVariables } from "../ir/inputs";
import type { Action, Model } from "../ir/model";

function described({ path, type }: Variable): string {
  const typeName = type.name === "unsigned" ? `unsigned : ${type.bits}` : type.name;
  return `'${path.map(({ name }) => name).join(".")}' (${typeName})`;
}

function holderIn(action: Action): string {
  if (action.kind === "send") return "its field of the message";
  const [only, other] = writtenVariables(action);
  return only && !other ? described(only) : action.kind === "run" ? "its parameter" : "its variable";
}

/** Warnings of what some step has been seen to do. */
export function eventWarnings(model: Model, happens: (event: number) => boolean): Diagnostic[] {
  const events = new Events(model);
  return model.processTypes.flatMap(({ transitions }, type) =>
    transitions.flatMap((transition) => {
      const { span, action } = transition;
      const warning = (kind: EventKind, message: () => string): Diagnostic[] =>
        happens(events.numberOf(type, transition, kind)) ? [diagnostic(span, message())] : [];
      return [
        ...warning("blocked", () => "this run blocks when 255 processes are alive"),
        ...warning("cut", () => `in some run a value here does not fit ${holderIn(action)}, and wraps or is cut`),
      ];
    }),
  );
}
