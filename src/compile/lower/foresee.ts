import { entry } from "../../base/memo";
import { constant, type Expression, type Reference, type Variable } from "../../ir/expression";
import { type Cell, type ProcessInstance, type System, scopeOf } from "../../ir/instance";
import { domainValues, type Values } from "../../ir/intervals";
import { keyOf } from "../../ir/key";
import type { Action } from "../../ir/model";
import { actionExpressions, actionTargets, someExpression, visitExpression } from "../../ir/traverse";
import { ValueAnalysis } from "../../ir/value-analysis";
import { tightest } from "../bounds/domains";
import { type Evidence, familyOf } from "../bounds/evidence";
import type { Foresight } from "../source";

/** A way for values to get into a cell: from an expression, or from a message. */
interface Flow {
  readonly process: ProcessInstance;
  readonly target: Cell;
  readonly source: Expression | Cell;
  /** The target, if the source reads it too. */
  readonly counter?: Variable;
}

const ROUNDS = 6;
const MAX_BOUNDS = 16;
/** An interval with more values than this says that the analysis has failed, not that they occur. */
const MAX_FORESEEN = 1024;
const COMPARISONS: ReadonlySet<string> = new Set(["==", "!=", "<", "<=", ">", ">="]);

function flowsOf(system: System, process: ProcessInstance, analysis: ValueAnalysis, action: Action): Flow[] {
  const into = (target: Cell | undefined, source: Flow["source"] | undefined): Flow[] =>
    target && source ? [{ process, target, source }] : [];
  const cellOf = ({ variable }: Reference): Cell | undefined => scopeOf(system, process, variable).cells.get(variable);
  switch (action.kind) {
    case "assign": {
      const { target, value } = action;
      const counts = someExpression(
        value,
        (part) => part.kind === "read" && part.reference.variable === target?.variable,
      );
      return into(target && cellOf(target), value).map((flow) => ({
        ...flow,
        counter: counts ? target?.variable : undefined,
      }));
    }
    case "send":
      return analysis
        .channels(action.channel)
        .flatMap(({ fields }) => action.values.flatMap((value, index) => into(fields[index], value)));
    case "receive":
      return analysis
        .channels(action.channel)
        .flatMap(({ fields }) =>
          action.fields.flatMap((field, index) =>
            field.kind === "store" ? into(cellOf(field.target), fields[index]) : [],
          ),
        );
    case "fire": {
      // A place gets what one firing brings, may be emptied, and may gather all that an input holds.
      const changes = action.changes.map(({ variable, by }) => ({ cell: cellOf({ variable, indices: [] }), by }));
      const input = changes.find(({ by }) => by < 0)?.cell;
      return changes.flatMap(({ cell, by }) => [
        ...into(cell, constant(0)),
        ...(by > 0 ? [...into(cell, constant(by)), ...into(cell, input)] : []),
      ]);
    }
    default:
      return [];
  }
}

/** For each variable, the expressions that it is compared with, and the ends of the arrays that it indexes. A counter rarely goes past them. */
function boundsOf(system: System): Map<Variable, Expression[]> {
  const bounds = new Map<Variable, Map<string, Expression>>();
  const note = (side: Expression, other: Expression): void => {
    if (side.kind !== "read") return;
    entry(bounds, side.reference.variable, () => new Map()).set(keyOf(other), other);
  };
  const noteIndices = ({ variable, indices }: Reference): void => {
    for (const [at, index] of indices.entries()) note(index, constant(variable.dimensions[at] - 1));
  };
  for (const { action } of system.model.processTypes.flatMap(({ transitions }) => transitions)) {
    actionTargets(action).forEach(noteIndices);
    for (const expression of actionExpressions(action)) {
      visitExpression(expression, (part) => {
        if (part.kind === "read") noteIndices(part.reference);
        if (part.kind !== "binary" || !COMPARISONS.has(part.operator)) return;
        note(part.left, part.right);
        note(part.right, part.left);
      });
    }
  }
  return new Map([...bounds].map(([variable, distinct]) => [variable, [...distinct.values()]]));
}

/** One round of interval analysis over what is thought so far. Tells whether it added anything. */
function spread(
  system: System,
  flows: readonly Flow[],
  bounds: ReadonlyMap<Variable, Expression[]>,
  likely: Evidence,
): boolean {
  const intervals = new Map<string, Values>();
  const valuesIn = (cell: Cell): Values => {
    const known = intervals.get(familyOf(cell));
    if (known) return known;
    const { low, high } = tightest([...(likely.of(cell) ?? [0])], cell.type);
    intervals.set(familyOf(cell), { min: low, max: high });
    return { min: low, max: high };
  };
  const brought = ({ process, target, source, counter }: Flow): Values[] => {
    if (!("kind" in source)) return [valuesIn(source)];
    const analysis = new ValueAnalysis(system, process, valuesIn);
    if (!counter) return [analysis.of(source)];
    // A counter stops where its expression wraps, or else where the model tests it.
    const unbounded = (cell: Cell): Values => (cell === target ? { min: 0, max: 2 * MAX_FORESEEN } : valuesIn(cell));
    const wrapped = new ValueAnalysis(system, process, unbounded).of(source);
    if (wrapped.max - wrapped.min <= MAX_FORESEEN) return [wrapped];
    return (bounds.get(counter) ?? []).slice(0, MAX_BOUNDS).map((bound) => analysis.of(bound));
  };
  let changed = false;
  for (const flow of flows) {
    for (const { min, max } of brought(flow)) {
      if (max - min > MAX_FORESEEN) continue;
      for (const value of [min, max]) changed = likely.add(flow.target, value) || changed;
    }
  }
  return changed;
}

export function foresee(system: System, seen: Evidence): Foresight {
  const certain = seen.copy();
  const sampledChannels = (cell: Cell): Values => {
    const only = cell.type.name === "chan" ? seen.of(cell) : undefined;
    return domainValues(only ? { ...cell, domain: { ...cell.domain, only: [...only] } } : cell);
  };
  const flows: Flow[] = [];
  for (const process of system.processes) {
    const analysis = new ValueAnalysis(system, process, sampledChannels);
    for (const flow of process.type.transitions.flatMap(({ action }) => flowsOf(system, process, analysis, action))) {
      const values = "kind" in flow.source ? analysis.of(flow.source) : undefined;
      if (values && values.min === values.max) certain.add(flow.target, values.min);
      else if (flow.target.type.name !== "chan") flows.push(flow);
    }
  }
  const likely = certain.copy();
  const bounds = boundsOf(system);
  for (let round = 0; round < ROUNDS && spread(system, flows, bounds, likely); ) round++;
  return { certain, likely, open: new Set(flows.map(({ target }) => familyOf(target))) };
}
