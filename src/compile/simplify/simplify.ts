import { analyseControlFlow, mapTransitions } from "../../ir/control-flow";
import { constant, type Expression, type Variable } from "../../ir/expression";
import { mayFail, readVariables, writtenVariables } from "../../ir/inputs";
import type { Model, ProcessType } from "../../ir/model";
import { processExpressions, systemExpressions, visitExpression } from "../../ir/traverse";
import { Liveness } from "./liveness";
import { findOwnedGlobals } from "./ownership";
import { findRelevant, type Relevance } from "./relevance";

export interface SimplifyOptions {
  /** What the properties evaluate in stored states. For a claim, all its expressions. */
  readonly observed: readonly Expression[];
  /** If false, only `hidden` variables may leave the state. */
  readonly reduce: boolean;
}

/** The variables that are read from outside a process's own steps, so that their values always matter. */
function pinnedVariables(model: Model, watched: readonly Expression[]): Set<Variable> {
  const pinned = readVariables(watched);
  for (const expression of systemExpressions(model)) {
    visitExpression(expression, (part) => {
      if (part.kind === "remoteRead") pinned.add(part.reference.variable);
    });
  }
  for (const { channels, initializers } of [model.globals, ...model.processTypes.map(({ locals }) => locals)]) {
    for (const { variable } of channels) pinned.add(variable);
    for (const variable of readVariables(initializers.flatMap(({ values }) => values))) {
      if (variable.scope === "global") pinned.add(variable);
    }
  }
  return pinned;
}

/** Sends 0 in each message field that no receiver makes use of. */
function withBlankFields(type: ProcessType, relevance: Relevance): ProcessType {
  return mapTransitions(type, (transition) => {
    const { action } = transition;
    if (action.kind !== "send") return transition;
    const values = action.values.map((value, field) =>
      relevance.sentField(action.channel, field) || mayFail(value) ? value : constant(0),
    );
    return { ...transition, action: { ...action, values } };
  });
}

function withResets(type: ProcessType, liveness: Liveness, mayReset: (variable: Variable) => boolean): ProcessType {
  const initialized = [...type.parameters, ...type.locals.initializers].map(({ variable }) => variable);
  const opening = new Set(type.locations[type.start].levels.flat());
  return mapTransitions(type, (transition) => {
    if (transition.action.kind === "exit") return transition;
    const resets = liveness.dyingAt(transition, opening.has(transition) ? initialized : []).filter(mayReset);
    return resets.length > 0 ? { ...transition, resets } : transition;
  });
}

/**
 * Leaves out of the state the values that cannot matter. The result has the same locations and transitions, and is
 * bisimilar to the model on the observed expressions, assertions and run-time errors.
 */
export function simplify(model: Model, { observed, reduce }: SimplifyOptions): Model {
  const variables = [model.globals, ...model.processTypes.map(({ locals }) => locals)].flatMap(
    (scope) => scope.variables,
  );
  const candidates = variables.filter(({ hidden }) => reduce || hidden);
  // A net has reductions of its own.
  if (candidates.length === 0 || model.net) return model;

  const watched = [...observed, ...(model.eventMonitor ? processExpressions(model.eventMonitor.body) : [])];
  const actions = model.processTypes.flatMap(({ transitions }) => transitions.map(({ action }) => action));
  const assigned = new Set(actions.flatMap(writtenVariables));
  const relevance = reduce ? findRelevant(model, watched, assigned) : undefined;
  const isKept = (variable: Variable): boolean => relevance?.variable(variable) ?? true;
  const processTypes = model.processTypes.map((type) => (relevance ? withBlankFields(type, relevance) : type));
  const liveness = processTypes.map((type) => new Liveness(type, isKept));
  const pinned = pinnedVariables(model, watched);
  const liveWhenStored = new Set(
    model.processTypes.flatMap((type, index) =>
      liveness[index].liveAtAny(analyseControlFlow(model, type, model.usesPriorities).storable),
    ),
  );
  const unstored = new Map<Variable, "scratch" | "dropped">();
  for (const variable of candidates) {
    if (!isKept(variable)) unstored.set(variable, "dropped");
    else if (!pinned.has(variable) && !liveWhenStored.has(variable)) unstored.set(variable, "scratch");
  }
  if (!reduce) return { ...model, unstored };

  // A variable that no step assigns is left alone: it is usually a constant, which is worth more than a reset.
  const owned = findOwnedGlobals(model);
  const mayReset = (variable: Variable): boolean =>
    (variable.scope === "local" || owned.has(variable)) &&
    assigned.has(variable) &&
    !pinned.has(variable) &&
    !unstored.has(variable);
  const reduced = processTypes.map((type, index) => withResets(type, liveness[index], mayReset));
  return { ...model, processTypes: reduced, unstored };
}
