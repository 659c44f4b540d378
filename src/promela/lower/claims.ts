import type { Variable } from "../../ir/expression";
import type { ProcessType } from "../../ir/model";
import { actionTargets, processExpressions, visitExpression } from "../../ir/traverse";
import { scalarsOf, totalSize } from "../check/data-types";
import { checkEvents } from "../check/events";
import { Names } from "../check/names";
import type * as ast from "../syntax/ast";
import { statementsWithin } from "../syntax/statements-within";
import { type Automaton, buildAutomaton } from "./automaton";
import { buildControlGraph } from "./body";
import { type Context, type ModelDraft, scopeDraft } from "./context";
import { finishScope } from "./processes";
import { allocateImplicit } from "./storage";

function assignedName(statement: ast.Statement): ast.Name[] {
  if ("target" in statement) return [statement.target.segments[0].name];
  return "counter" in statement ? [statement.counter.segments[0].name] : [];
}

/**
 * Older claims keep their counters in globals, since they could have no locals. Only one claim runs at a time,
 * so a copy of its own behaves the same as long as no process uses the global.
 */
function copyAssignedGlobals(body: ast.Sequence, context: Context): void {
  for (const name of statementsWithin(body.statements).flatMap(assignedName)) {
    const meaning = context.names.lookup(name.text);
    if (meaning?.kind !== "variable" || context.names.declaresHere(name.text)) continue;
    const { storage } = meaning;
    if (totalSize([storage.member]).channels > 0) continue;
    context.names.define(storage.member.name, { kind: "variable", storage: allocateImplicit(storage.member, context) });
    for (const { variable } of scalarsOf(storage)) context.model.claimedGlobals.set(variable, name);
  }
}

/** For SPIN a never claim at an end label has reached its end, which is a violation. */
function endingAtLabels({ locations, transitions, start, final }: Automaton): Automaton {
  const redirected = transitions.map((transition) =>
    locations[transition.target].validEnd ? { ...transition, target: final, atomic: false } : transition,
  );
  const levels = new Map(
    [...new Set(locations.flatMap((location) => location.levels))].map((level) => [
      level,
      level.map(({ id }) => redirected[id]),
    ]),
  );
  return {
    locations: locations.map((location) => ({
      ...location,
      levels: location.levels.map((level) => levels.get(level) ?? []),
    })),
    transitions: redirected,
    start: locations[start].validEnd ? final : start,
    final,
  };
}

export function lowerClaim({ kind, name, span, body }: ast.Claim, { model, names }: Context): ProcessType {
  const scope = scopeDraft("local");
  const context: Context = { model, names: new Names(names), scope, owner: kind === "never" ? "never" : "trace" };
  if (kind === "never") copyAssignedGlobals(body, context);
  else checkEvents(body, model.problems);
  const automaton = buildAutomaton(buildControlGraph(body, context), undefined, model.problems);
  return {
    name: name?.text ?? kind,
    span,
    locals: finishScope(scope),
    parameters: [],
    deterministic: false,
    ...(kind === "never" ? endingAtLabels(automaton) : automaton),
  };
}

function variablesUsedBy(type: ProcessType): Variable[] {
  const used = type.transitions.flatMap(({ action }) => actionTargets(action).map(({ variable }) => variable));
  for (const expression of processExpressions(type)) {
    visitExpression(expression, (part) => {
      if (part.kind === "read") used.push(part.reference.variable);
    });
  }
  return used;
}

export function checkClaimedGlobals(system: readonly ProcessType[], { claimedGlobals, problems }: ModelDraft): void {
  if (claimedGlobals.size === 0) return;
  for (const type of system) {
    for (const name of variablesUsedBy(type).flatMap((variable) => claimedGlobals.get(variable) ?? [])) {
      const message = `a never claim only watches the system, so it cannot assign '${name.text}', which ${type.name} uses`;
      problems.error(name.span, message);
    }
  }
}
