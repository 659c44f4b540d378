import { findComponents } from "../../base/components";
import type { Variable } from "../../ir/expression";
import { readVariables, writtenVariables } from "../../ir/inputs";
import type { Model, ProcessType } from "../../ir/model";
import { processExpressions } from "../../ir/traverse";

/** The ids of the transitions that a process can take more than once. */
function repeatable({ locations }: ProcessType): Set<number> {
  const offered = locations.map(({ levels }) => levels.flat());
  const { componentOf } = findComponents(offered.map((transitions) => transitions.map(({ target }) => target)));
  const loops = offered.flatMap((transitions, at) =>
    transitions.filter(({ target }) => componentOf[target] === componentOf[at]),
  );
  return new Set(loops.map(({ id }) => id));
}

/** The process types of which no run of the model creates more than one instance. */
function singleInstanceTypes({ processTypes, initialProcesses }: Model): Set<ProcessType> {
  const creations = processTypes.map(() => 0);
  for (const { processType } of initialProcesses) creations[processType]++;
  const createdOnce = processTypes.map((type) => {
    const runs = type.transitions.flatMap(({ id, action }) => (action.kind === "run" ? [{ id, ...action }] : []));
    const loops = runs.length > 0 ? repeatable(type) : new Set();
    for (const { processType } of runs) creations[processType]++;
    return runs.filter(({ id }) => !loops.has(id)).map(({ processType }) => processType);
  });
  const isUnique = (type: number): boolean => creations[type] === 1;
  const single = new Set(initialProcesses.map(({ processType }) => processType).filter(isUnique));
  for (const parent of single) for (const child of createdOnce[parent].filter(isUnique)) single.add(child);
  return new Set([...single].map((type) => processTypes[type]));
}

/** The globals that only one process ever reads or writes, which can be treated as its locals. */
export function findOwnedGlobals(model: Model): Set<Variable> {
  const single = singleInstanceTypes(model);
  const isOwned = new Map<Variable, boolean>();
  for (const type of model.processTypes) {
    const used = readVariables(processExpressions(type));
    for (const { action } of type.transitions) for (const variable of writtenVariables(action)) used.add(variable);
    for (const variable of used) isOwned.set(variable, single.has(type) && !isOwned.has(variable));
  }
  return new Set(model.globals.variables.filter((variable) => isOwned.get(variable)));
}
