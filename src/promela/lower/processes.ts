import { counted } from "../../base/grouped";
import type { Expression } from "../../ir/expression";
import type { ProcessType, Scope } from "../../ir/model";
import { Names } from "../check/names";
import { checkFits, checkSubtype } from "../check/value-range";
import type * as ast from "../syntax/ast";
import { statementsWithin } from "../syntax/statements-within";
import { buildAutomaton } from "./automaton";
import { buildControlGraph } from "./body";
import type { Context, ModelDraft, ProcessSignature, ScopeDraft } from "./context";
import type { ControlGraph } from "./control-graph";
import { declareParameters } from "./declarations";
import { lowerExpression } from "./expressions";
import { bareName } from "./places";
import { pidVariable } from "./storage";

/** A proctype whose locations wait for the last remote reference to its labels. */
export interface ProcessDraft {
  readonly proctype: ast.Proctype;
  readonly signature: ProcessSignature;
  readonly provided?: Expression;
  readonly graph: ControlGraph;
}

export function finishScope({ variables, channels, initializers, replacedValues }: ScopeDraft): Scope {
  const replaced = [...replacedValues].map(([variable, values]) => ({ variable, values }));
  const kept = initializers.filter(({ variable }) => !replacedValues.has(variable));
  return { variables, channels, initializers: [...replaced, ...kept] };
}

function receivesIntoPid(statement: ast.Statement): boolean {
  return (
    statement.kind === "receive" &&
    statement.fields.some((field) => field.kind === "path" && bareName(field) === "_pid")
  );
}

export function draftProcess(
  proctype: ast.Proctype,
  signature: ProcessSignature,
  { model, names }: Context,
): ProcessDraft {
  const context: Context = {
    model,
    names: new Names(names),
    scope: signature.locals,
    owner: "process",
    processType: signature.index,
  };
  for (const reference of proctype.parameters.flatMap((declaration) => declareParameters(declaration, context))) {
    signature.parameters.push(reference);
  }
  const overwrite = statementsWithin(proctype.body.statements).find(receivesIntoPid);
  if (overwrite) {
    model.problems.warn(overwrite.span, "as in SPIN, this overwrites _pid; to match it, write eval(_pid)");
    const storage = pidVariable(overwrite.span, context);
    context.names.define(storage.member.name, { kind: "variable", storage });
  }
  const provided = proctype.provided && lowerExpression(proctype.provided, context);
  return { proctype, signature, provided, graph: buildControlGraph(proctype.body, context) };
}

function groupByLabel<Labelled extends { readonly labels: readonly string[] }>(
  items: readonly Labelled[],
): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  for (const [position, { labels }] of items.entries()) {
    for (const label of labels) {
      if (!positions.has(label)) positions.set(label, []);
      positions.get(label)?.push(position);
    }
  }
  return positions;
}

export function finishProcesses(
  drafts: readonly ProcessDraft[],
  { problems, remoteLabels }: ModelDraft,
): ProcessType[] {
  const nodesByLabel = drafts.map(({ graph }) => groupByLabel(graph.nodes));
  for (const { process, label } of remoteLabels.values()) {
    const known = nodesByLabel[process.index];
    const nodes =
      known.get(label.text) ??
      problems.unknown(label, `${process.name.text} has no label '${label.text}'`, known.keys());
    for (const node of nodes ?? []) drafts[process.index].graph.nodes[node].pinned = true;
  }
  const processTypes = drafts.map(({ proctype, signature, provided, graph }) => ({
    name: proctype.name.text,
    span: proctype.span,
    locals: finishScope(signature.locals),
    parameters: signature.parameters,
    provided,
    deterministic: proctype.deterministic,
    ...buildAutomaton(graph, { kind: "exit" }, problems),
  }));
  const locationsByLabel = processTypes.map(({ locations }) => groupByLabel(locations));
  for (const { process, label, locations } of remoteLabels.values()) {
    for (const location of locationsByLabel[process.index].get(label.text) ?? []) locations.push(location);
    if (locations.length === 0 && !problems.failed) {
      const reason = "the label is on the guard of an option, or cannot be reached";
      problems.warn(label.span, `${process.name.text}@${label.text} is never true: ${reason}`);
    }
  }
  return processTypes;
}

export function checkRuns(model: ModelDraft): void {
  const { runs, problems } = model;
  // After an error, either list may lack the entries that were refused.
  const complete = !problems.failed;
  for (const { process, action, span } of runs) {
    const { name, parameters } = process;
    if (action.arguments.length === parameters.length) {
      for (const [position, { variable }] of parameters.entries()) {
        checkFits(action.arguments[position], variable.type, `'${variable.path[0].name}'`, span, problems);
        if (variable.path.length === 1) checkSubtype(action.arguments[position], variable.type, span, model, true);
      }
    } else if (complete) {
      const flattened = parameters.some(({ variable }) => variable.path.length > 1)
        ? " (each field of a structure counts)"
        : "";
      const takes = `${name.text} takes ${counted(parameters.length, "argument")}${flattened}`;
      problems.error(span, `${takes}, but is given ${action.arguments.length}`, {
        span: name.span,
        message: "declared here",
      });
    }
  }
}
