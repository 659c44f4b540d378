import { keepsControl } from "../../ir/control-flow";
import type { Expression } from "../../ir/expression";
import { writtenVariables } from "../../ir/inputs";
import type { Action, Model, ProcessType, Transition } from "../../ir/model";
import { actionExpressions, operands, someExpression, systemExpressions, typesRunBy } from "../../ir/traverse";
import { type ReductionOptions, reductionObstacle } from "../obstacles";
import { staysWithinLimits } from "./process-count";
import { isRemote } from "./remote-references";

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
  return isRemote(part) || (part.kind === "system" && part.value !== "timeout");
}

/** Whether a `run` can come after a step that ends an atomic sequence with another `run` in it. */
function startsOneByOne(type: ProcessType): boolean {
  const { transitions, locations } = type;
  const isRun = ({ action }: Transition): boolean => action.kind === "run";
  const after = ({ target }: Transition): Transition[] => locations[target].levels.flat();
  const held = new Set(transitions.filter(isRun));
  const later = new Set<Transition>();
  for (const step of held) {
    for (const next of after(step)) (keepsControl(type, step) ? held : later).add(next);
  }
  for (const step of later) for (const next of after(step)) later.add(next);
  return [...later].some(isRun);
}

/** Where all processes start in one step their pids never vary, and the plain rules are simpler. */
function pidsMayVary({ processTypes, initialProcesses }: Model): boolean {
  const starts = (processType: number): boolean => typesRunBy(processTypes[processType]).length > 0;
  return (
    processTypes.flatMap(typesRunBy).some(starts) ||
    initialProcesses.filter(({ processType }) => starts(processType)).length > 1 ||
    processTypes.some(startsOneByOne)
  );
}

/**
 * Whether nothing can tell which pids and channel numbers processes get, and those cannot run out.
 *
 * Each state then stands for one of a system in which a process is named by its parent and its place among that one's
 * children, and is never removed; the two have the same runs, but for removals, which no property sees. In that system
 * a `run` commutes with every other, so it can be an ample step, and so can a removal. The search then meets one order
 * of starts and removals in the place of all.
 */
export function isAnonymous(model: Model, { observed, fair, assumesRoom }: ReductionOptions): boolean {
  return (
    !fair &&
    !model.eventMonitor &&
    pidsMayVary(model) &&
    model.processTypes.every(endsPlainly) &&
    ![...systemExpressions(model), ...observed].some((expression) => someExpression(expression, asksAboutProcesses)) &&
    hidesChannelNumbers(model, observed) &&
    (assumesRoom || staysWithinLimits(model))
  );
}

/** Whether only the limits on pids and channels keep the processes from being anonymous. */
export function mayRunOutOfPids(model: Model, options: ReductionOptions): boolean {
  return (
    isAnonymous(model, { ...options, assumesRoom: true }) &&
    !reductionObstacle(model, options) &&
    !staysWithinLimits(model)
  );
}
