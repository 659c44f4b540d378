import type { Expression } from "../ir/expression";
import { writtenVariables } from "../ir/inputs";
import type { Action, Model, ProcessType } from "../ir/model";
import { actionExpressions, operands, someExpression, systemExpressions, typesRunBy } from "../ir/traverse";
import type { ReductionOptions } from "./obstacles";
import { staysWithinLimits } from "./population";
import { isRemote } from "./watchers";

function isChannel(expression: Expression): boolean {
  return expression.kind === "read" && expression.reference.variable.type.name === "chan";
}

/** Whether the expression is a channel variable, chosen without regard to any channel's number. */
function namesChannel(expression: Expression): boolean {
  return isChannel(expression) && operands(expression).every(ignoresNumbers);
}

function ignoresNumbers(expression: Expression): boolean {
  if (!("channel" in expression)) return !isChannel(expression) && operands(expression).every(ignoresNumbers);
  const [channel, ...others] = operands(expression);
  return namesChannel(channel) && others.every(ignoresNumbers);
}

/** Whether channels are only used, or handed to new processes, which are removed before the channel's owner is. */
function confinesChannels(model: Model, action: Action): boolean {
  const takesChannel = (index: number): boolean =>
    action.kind === "run"
      ? model.processTypes[action.processType].parameters[index].variable.type.name === "chan"
      : "channel" in action && index === 0;
  return (
    writtenVariables(action).every(({ type }) => type.name !== "chan") &&
    actionExpressions(action).every((part, index) => (takesChannel(index) ? namesChannel(part) : ignoresNumbers(part)))
  );
}

function hidesChannelNumbers(model: Model, observed: readonly Expression[]): boolean {
  const scopes = model.processTypes.map(({ locals }) => locals);
  if (scopes.every(({ channels }) => channels.length === 0)) return true;
  return (
    observed.every(ignoresNumbers) &&
    [model.globals, ...scopes]
      .flatMap(({ initializers }) => initializers)
      .every(({ variable, values }) => variable.type.name !== "chan" && values.every(ignoresNumbers)) &&
    model.processTypes.every(({ transitions }) => transitions.every(({ action }) => confinesChannels(model, action)))
  );
}

function endsPlainly({ provided, locations, final }: ProcessType): boolean {
  return !provided && !locations[final].accept && !locations[final].progress;
}

function asksAboutProcesses(part: Expression): boolean {
  return isRemote(part) || part.kind === "processQuery" || (part.kind === "system" && part.value !== "timeout");
}

/** Eager removal weakens the other rules, which pays where proctypes call one another like functions. */
function hasNestedRuns({ processTypes }: Model): boolean {
  return processTypes.flatMap(typesRunBy).some((child) => typesRunBy(processTypes[child]).length > 0);
}

/**
 * Whether a finished process may be removed at once, although somebody can still `run`. Lingering only shifts the
 * pids and channel numbers of later processes. If nothing can tell those, and they cannot run out, two states with the
 * same unfinished processes in the same order have the same runs, but for removals, which no property sees.
 */
export function removesEagerly(model: Model, { observed, fair }: ReductionOptions): boolean {
  return (
    !fair &&
    !model.eventMonitor &&
    hasNestedRuns(model) &&
    model.processTypes.every(endsPlainly) &&
    ![...systemExpressions(model), ...observed].some((expression) => someExpression(expression, asksAboutProcesses)) &&
    hidesChannelNumbers(model, observed) &&
    staysWithinLimits(model)
  );
}
