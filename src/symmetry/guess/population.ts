import { entry } from "../../base/memo";
import type { Instances, Place } from "../../compile/lower/instances";
import type { Variable } from "../../ir/expression";
import { writtenVariables } from "../../ir/inputs";
import type { ProcessInstance } from "../../ir/instance";
import type { ProcessType, Transition } from "../../ir/model";
import type { Command } from "../../system/command";
import type { TransitionSystem } from "../../system/system";
import type { SparseState } from "../../system/valuation";
import type { StateVariable } from "../../system/variable";
import { RandomWalk } from "../../system/walk";

/** The processes of a model once all have been started. */
export interface Population {
  /** By pid. */
  readonly processes: readonly ProcessInstance[];
  /** The variables that no later step writes and that every start gave the same values, such as an index parameter. */
  readonly fixed: ReadonlyMap<StateVariable, readonly number[]>;
  /** A state early in a run, with these processes. */
  readonly sample: SparseState;
}

/** Enough to notice that a start involves a choice. One that goes unnoticed costs only reduction. */
const WALKS = 6;
const MAX_STEPS = 3000;

const settledByType = new WeakMap<ProcessType, ReadonlySet<number>>();

/** The locations from which a process of the type can start no other. */
export function settledLocations(type: ProcessType): ReadonlySet<number> {
  const known = settledByType.get(type);
  if (known) return known;
  const sources = type.locations.map((): number[] => []);
  const unsettled = new Set<number>();
  for (const [at, { levels }] of type.locations.entries()) {
    for (const { action, target } of levels.flat()) {
      sources[target].push(at);
      if (action.kind === "run") unsettled.add(at);
    }
  }
  for (const at of unsettled) for (const source of sources[at]) unsettled.add(source);
  const settled = new Set([...type.locations.keys()].filter((at) => !unsettled.has(at)));
  settledByType.set(type, settled);
  return settled;
}

/** The steps from settled locations, each with its source. */
export function settledSteps(type: ProcessType): [from: number, transition: Transition][] {
  return [...settledLocations(type)].flatMap((at) =>
    type.locations[at].levels.flat().map((transition): [number, Transition] => [at, transition]),
  );
}

/** Lets the processes that start others go first, so that none ends before the last has begun. */
class StartingWalk extends RandomWalk {
  constructor(
    system: TransitionSystem,
    private readonly instances: Instances,
    seed: number,
  ) {
    super(system, seed);
  }

  places(): Place[] {
    const { instances, state } = this;
    const pids = Array.from({ length: instances.pidCount }, (_, pid) => pid);
    return pids.flatMap((pid) => instances.placeOf(pid, state.get(instances.counterAt(pid).firstSlot)) ?? []);
  }

  /** -1 if there is none. */
  starter(): number {
    return this.places().findIndex(({ process, location }) => !settledLocations(process.type).has(location));
  }

  valuesOf({ firstSlot, count }: StateVariable): number[] {
    return Array.from({ length: count }, (_, element) => this.state.get(firstSlot + element));
  }

  protected override firstOption(options: readonly Command[]): number {
    const pid = options[0]?.kind === "turn" ? this.starter() : -1;
    const index = options.findIndex((option) => option.kind === "turn" && option.process === pid);
    return index < 0 ? super.firstOption(options) : index;
  }
}

/** Undefined if the model never stops starting processes. */
export function findPopulation(system: TransitionSystem, instances: Instances): Population | undefined {
  const byProcesses = new Map<string, StartingWalk[]>();
  for (let seed = 1; seed <= WALKS; seed++) {
    const walk = new StartingWalk(system, instances, 7919 * seed);
    const isSettled = (): boolean => walk.current() !== undefined && walk.starter() < 0;
    if (!walk.restart()) return undefined;
    for (let steps = 0; steps < MAX_STEPS && !isSettled() && walk.step(); ) steps++;
    if (!isSettled()) return undefined;
    const key = walk.places().map(({ process }) => process.key);
    entry(byProcesses, key.join(), () => []).push(walk);
  }
  const [walks] = [...byProcesses.values()].sort((a, b) => b[0].places().length - a[0].places().length);
  const processes = walks[0].places().map(({ process }) => process);
  const written = new Set<Variable>();
  for (const type of new Set(processes.map((process) => process.type))) {
    for (const [, { action, resets = [] }] of settledSteps(type))
      for (const variable of [...writtenVariables(action), ...resets]) written.add(variable);
  }
  const fixed = new Map<StateVariable, number[]>();
  for (const [variable, cell] of [instances.bare.globals, ...processes].flatMap(({ cells }) => [...cells])) {
    const stored = instances.variableOf(cell);
    if (stored?.storage !== "state" || written.has(variable)) continue;
    const values = walks.map((walk) => walk.valuesOf(stored));
    if (new Set(values.map(String)).size === 1) fixed.set(stored, values[0]);
  }
  return { processes, fixed, sample: walks[0].current() ?? new Int32Array() };
}
