import { findComponents } from "../base/components";
import { evaluate } from "../ir/arithmetic";
import { type Expression, truncate, type Variable } from "../ir/expression";
import { writtenVariables } from "../ir/inputs";
import { type Location, MAX_CHANNELS, MAX_PROCESSES, type Model, type Transition } from "../ir/model";

/** The work after which the count is given up. */
const MAX_STEPS = 20_000;
const LIMIT = Math.min(MAX_PROCESSES, MAX_CHANNELS);

/** The values of the scalar locals that depend on no other process. */
type Known = ReadonlyMap<Variable, number>;

function knownValue(expression: Expression, known: Known): number | undefined {
  return evaluate(expression, (part) => (part.kind === "read" ? known.get(part.reference.variable) : undefined));
}

function openSteps({ levels }: Location, known: Known): Transition[] {
  const truth = ({ action }: Transition): number | undefined =>
    action.kind === "guard" ? knownValue(action.condition, known) : undefined;
  return levels.flatMap((level) =>
    level.filter((step, index) => (step.isElse ? !level.slice(0, index).some(truth) : truth(step) !== 0)),
  );
}

function keyOf(number: number, known: Known): string {
  return `${number} ${[...known].map(([{ id }, value]) => `${id}=${value}`).sort()}`;
}

/** Follows each process alone, with the locals that it can work out, and lets every other test go either way. */
class Census {
  private readonly counts = new Map<string, number>();
  private steps = 0;

  constructor(private readonly model: Model) {}

  /** A bound on the pids, and on the channels, that a process and all its descendants ever take. */
  count(processType: number, values: readonly (number | undefined)[], depth = 0): number {
    if (depth > LIMIT) return Number.POSITIVE_INFINITY;
    const { parameters, locals } = this.model.processTypes[processType];
    const known = new Map<Variable, number>();
    for (const variable of locals.variables) this.set(known, variable, 0);
    for (const [index, { variable }] of parameters.entries()) this.set(known, variable, values[index]);
    for (const { variable, values } of locals.initializers) this.set(known, variable, knownValue(values[0], known));
    const key = keyOf(processType, known);
    const count =
      this.counts.get(key) ?? Math.max(1, locals.channels.length) + this.offspring(processType, known, depth);
    this.counts.set(key, count);
    return count;
  }

  private offspring(processType: number, first: Known, depth: number): number {
    const { locations, transitions, start } = this.model.processTypes[processType];
    if (!transitions.some(({ action }) => action.kind === "run")) return 0;
    const nodes = [{ at: start, known: first }];
    const numbers = new Map([[keyOf(start, first), 0]]);
    const successors: number[][] = [];
    const runs: { from: number; to: number }[] = [];
    let total = 0;
    for (const [from, { at, known }] of nodes.entries()) {
      successors.push([]);
      for (const step of openSteps(locations[at], known)) {
        const { action, target } = step;
        const next = this.after(step, known);
        const key = keyOf(target, next);
        const to = numbers.get(key) ?? nodes.push({ at: target, known: next }) - 1;
        numbers.set(key, to);
        successors[from].push(to);
        if (action.kind === "run") {
          runs.push({ from, to });
          const values = action.arguments.map((argument) => knownValue(argument, known));
          total += this.count(action.processType, values, depth + 1);
        }
        if (total > LIMIT || ++this.steps > MAX_STEPS) return Number.POSITIVE_INFINITY;
      }
    }
    // A `run` that lies on no cycle happens at most once.
    const { componentOf } = findComponents(successors);
    return runs.some(({ from, to }) => componentOf[from] === componentOf[to]) ? Number.POSITIVE_INFINITY : total;
  }

  private after({ action, resets = [] }: Transition, before: Known): Known {
    const known = new Map(before);
    for (const variable of writtenVariables(action)) known.delete(variable);
    if (action.kind === "assign" && action.target)
      this.set(known, action.target.variable, knownValue(action.value, before));
    for (const variable of resets) known.delete(variable);
    return known;
  }

  private set(known: Map<Variable, number>, variable: Variable, value: number | undefined): void {
    const { scope, dimensions, type } = variable;
    const isFollowed =
      scope === "local" &&
      dimensions.length === 0 &&
      type.name !== "chan" &&
      this.model.unstored?.get(variable) !== "dropped";
    if (isFollowed && value !== undefined) known.set(variable, truncate(value, type) | 0);
    else known.delete(variable);
  }
}

/** Whether pids and channel numbers are sure not to run out, even if no finished process is ever removed. */
export function staysWithinLimits(model: Model): boolean {
  const census = new Census(model);
  const counts = model.initialProcesses.map(({ processType }) =>
    census.count(
      processType,
      model.processTypes[processType].parameters.map(() => 0),
    ),
  );
  return counts.reduce((sum, count) => sum + count, model.globals.channels.length) <= LIMIT;
}
