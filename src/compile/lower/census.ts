import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { statementPosition } from "../../base/span";
import type { Expression, Variable } from "../../ir/expression";
import { writtenVariables } from "../../ir/inputs";
import type { ProcessInstance, ScopeInstance } from "../../ir/instance";
import type { Action, Scope } from "../../ir/model";
import type { Census, ChannelFigures, Survey, VariableFigures } from "../../system/census";
import { Events } from "./events";
import type { Instances } from "./instances";

function nameOf({ path }: Variable): string {
  return path.map(({ name, length }) => (length === undefined ? name : `${name}[${length}]`)).join(".");
}

function isIncrement(action: Action): boolean {
  if (action.kind !== "assign" || action.value.kind !== "binary" || action.value.operator !== "+") return false;
  const sides = [action.value.left, action.value.right];
  const isTarget = (side: Expression): boolean =>
    side.kind === "read" && side.reference.variable === action.target?.variable;
  return sides.some(isTarget) && sides.some((side) => side.kind === "constant" && side.value > 0);
}

/** Names what a survey found, in the terms of the model. */
export function censusOf(instances: Instances, survey: Survey): Census {
  const { model, bare } = instances;
  const events = new Events(model);
  const seen = new Set<ProcessInstance>();
  for (let pid = 0; pid < instances.pidCount; pid++) {
    for (const code of survey.valuesOf(instances.counterAt(pid), 0)) {
      const place = instances.placeOf(pid, code);
      if (place) seen.add(place.process);
    }
  }
  const onlyGrows = new Map<Variable, boolean>();
  for (const { action } of model.processTypes.flatMap(({ transitions }) => transitions)) {
    for (const variable of writtenVariables(action))
      onlyGrows.set(variable, isIncrement(action) && onlyGrows.get(variable) !== false);
  }

  function variablesOf(scope: Scope, owners: readonly ScopeInstance[], process?: string): VariableFigures[] {
    return scope.variables.flatMap((variable) => {
      const all = new Set<number>();
      let [min, max, varying, bits] = [Infinity, -Infinity, 0, 0];
      for (const stored of owners.flatMap(({ cells }) => instances.variableOf(cells.get(variable)) ?? [])) {
        for (let element = 0; element < stored.count && stored.storage === "state"; element++) {
          const values = survey.valuesOf(stored, element);
          checkpoint(1 + (values.length >> 4));
          for (const value of values) {
            all.add(value);
            min = Math.min(min, value);
            max = Math.max(max, value);
          }
          if (values.length > 1) [varying, bits] = [varying + 1, bits + Math.log2(values.length)];
        }
      }
      const figures = { min, max, values: all.size, varying, bits: Math.round(10 * bits) / 10 };
      return all.size === 0 ? [] : { name: nameOf(variable), process, ...figures, onlyGrows: onlyGrows.get(variable) };
    });
  }

  function channelsOf(owners: readonly ScopeInstance[], process?: string): ChannelFigures[] {
    const found = new Map<Variable, { capacity: number; longest: number }>();
    for (const { declaration, length } of owners.flatMap(({ channels }) => channels)) {
      const { variable, capacity } = declaration;
      const figures = entry(found, variable, () => ({ capacity, longest: 0 }));
      const stored = instances.variableOf(length);
      for (const value of stored ? survey.valuesOf(stored, 0) : []) figures.longest = Math.max(figures.longest, value);
      for (let queued = figures.longest + 1; queued <= capacity; queued++) {
        if (!survey.hasHappened(events.lengthOf(variable) + queued)) break;
        figures.longest = queued;
      }
    }
    return [...found].map(([variable, { capacity, longest }]) => ({
      ...{ name: nameOf(variable), process, capacity, longest },
      filled: capacity > 0 && longest === capacity,
    }));
  }

  const types = model.processTypes.map((type, index) => ({
    ...{ type, index },
    owners: [...seen].filter(({ processType }) => processType === index),
  }));
  return {
    variables: variablesOf(model.globals, [bare.globals]).concat(
      types.flatMap(({ type, owners }) => variablesOf(type.locals, owners, type.name)),
    ),
    channels: channelsOf([bare.globals]).concat(types.flatMap(({ type, owners }) => channelsOf(owners, type.name))),
    processes: types.map(({ type, index, owners }) => ({
      name: type.name,
      instances: new Set(owners.map(({ pid }) => pid)).size,
      initial: model.initialProcesses.filter(({ processType }) => processType === index).length,
    })),
    statements: types.flatMap(({ type, index }) =>
      type.transitions
        .filter(({ action }) => action.kind !== "exit")
        .map((transition) => ({
          process: type.name,
          ...statementPosition(transition.span),
          text: transition.text,
          taken: survey.statesMarking(events.numberOf(index, transition, "ran")),
        })),
    ),
  };
}
