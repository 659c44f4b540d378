import { findComponents } from "../../base/components";
import { entry } from "../../base/memo";
import { evaluate } from "../../ir/arithmetic";
import { type Expression, truncate, type Variable } from "../../ir/expression";
import { writtenVariables } from "../../ir/inputs";
import {
  type Location,
  MAX_CHANNELS,
  MAX_PROCESSES,
  type Model,
  type ProcessType,
  type Transition,
} from "../../ir/model";
import { possibleSteps } from "./process-graph";

/** The steps, each with the locals that it carries, after which the count is given up. */
const MAX_STEPS = 100_000;

/** The values of the scalar locals that depend on no other process. */
type Known = ReadonlyMap<Variable, number>;

function knownValue(expression: Expression, known: Known): number | undefined {
  return evaluate(expression, (part) => (part.kind === "read" ? known.get(part.reference.variable) : undefined));
}

function openSteps(location: Location, known: Known): Transition[] {
  return possibleSteps(location, (condition) => {
    const value = knownValue(condition, known);
    return value === undefined ? undefined : value !== 0;
  });
}

function keyOf(number: number, known: Known): string {
  return `${number} ${[...known].map(([{ id }, value]) => `${id}=${value}`).sort()}`;
}

interface Edge {
  readonly to: number;
  readonly weight: number;
}

/** From node 0. It is infinite if a cycle has any weight. */
function heaviestPath(edges: readonly (readonly Edge[])[]): number {
  const { members, componentOf } = findComponents(edges.map((leaving) => leaving.map(({ to }) => to)));
  const heaviest = members.map(() => 0);
  for (const [component, nodes] of members.entries()) {
    for (const { to, weight } of nodes.flatMap((node) => edges[node])) {
      if (componentOf[to] === component && weight > 0) return Infinity;
      heaviest[component] = Math.max(heaviest[component], weight + heaviest[componentOf[to]]);
    }
  }
  return heaviest[componentOf[0]];
}

/** Follows each process alone, with the locals that it can work out, and lets every other test go either way. */
class ProcessCounter {
  private readonly counts = new Map<string, number>();
  private steps = 0;

  /** @param takes How many pids, or channels, one process of the type takes. */
  constructor(
    private readonly model: Model,
    private readonly takes: (type: ProcessType) => number,
    private readonly generations = Infinity,
  ) {}

  /** A bound on what a process and all its descendants ever take. */
  count(processType: number, values: readonly (number | undefined)[], depth = 0): number {
    if (depth > MAX_PROCESSES) return Infinity;
    const type = this.model.processTypes[processType];
    if (depth === this.generations) return this.takes(type);
    const { parameters, locals } = type;
    const known = new Map<Variable, number>();
    for (const variable of locals.variables) this.set(known, variable, 0);
    for (const [index, { variable }] of parameters.entries()) this.set(known, variable, values[index]);
    for (const { variable, values } of locals.initializers) this.set(known, variable, knownValue(values[0], known));
    const key = keyOf(processType, known);
    const count = this.counts.get(key) ?? this.takes(type) + this.offspring(processType, known, depth);
    this.counts.set(key, count);
    return count;
  }

  private offspring(processType: number, first: Known, depth: number): number {
    const { locations, transitions, start } = this.model.processTypes[processType];
    if (!transitions.some(({ action }) => action.kind === "run")) return 0;
    const nodes = [{ at: start, known: first }];
    const numbers = new Map([[keyOf(start, first), 0]]);
    const edges: Edge[][] = [];
    for (const [from, { at, known }] of nodes.entries()) {
      edges.push([]);
      for (const step of openSteps(locations[at], known)) {
        const { action, target } = step;
        const next = this.after(step, known);
        const key = keyOf(target, next);
        const to = numbers.get(key) ?? nodes.push({ at: target, known: next }) - 1;
        numbers.set(key, to);
        const values = action.kind === "run" ? action.arguments.map((argument) => knownValue(argument, known)) : [];
        const weight = action.kind === "run" ? this.count(action.processType, values, depth + 1) : 0;
        edges[from].push({ to, weight });
        this.steps += 1 + known.size;
        if (weight === Infinity || this.steps > MAX_STEPS) return Infinity;
      }
    }
    return heaviestPath(edges);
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

function zerosFor({ processTypes }: Model, processType: number): number[] {
  return processTypes[processType].parameters.map(() => 0);
}

function total(model: Model, takes: (type: ProcessType) => number): number {
  const counter = new ProcessCounter(model, takes);
  return model.initialProcesses.reduce(
    (sum, { processType }) => sum + counter.count(processType, zerosFor(model, processType)),
    0,
  );
}

const pids = new WeakMap<Model, number>();

function mostPids(model: Model): number {
  return entry(pids, model, () => total(model, () => 1));
}

/** A bound on the processes that one of the initial ones starts itself. */
export function mostChildren(model: Model, processType: number): number {
  return new ProcessCounter(model, () => 1, 1).count(processType, zerosFor(model, processType)) - 1;
}

const verdicts = new WeakMap<Model, boolean>();

/** Whether channel numbers are sure not to run out, even if no finished process is ever removed. */
export function channelsSuffice(model: Model): boolean {
  const own = ({ locals }: ProcessType): number => locals.channels.length;
  const room = MAX_CHANNELS - model.globals.channels.length;
  const most = Math.min(mostPids(model), MAX_PROCESSES) * Math.max(...model.processTypes.map(own));
  return most <= room || entry(verdicts, model, () => total(model, own) <= room);
}

/** The same of both pids and channel numbers. */
export function staysWithinLimits(model: Model): boolean {
  return mostPids(model) <= MAX_PROCESSES && channelsSuffice(model);
}
