import { ALL_ORDERS, asComparison } from "./comparison";
import { keyOf } from "./key";
import type { Location, Model, ProcessType, Transition } from "./model";

/** What the generator and the reductions need to know about a process type's graph. */
export interface ControlFlow {
  /** The locations at which a stored state can find the process. Only these need a number in the state. */
  readonly storable: ReadonlySet<number>;
  /** By location: how many copies of a transition lead there. */
  readonly arrivals: readonly number[];
}

function neverBlocks({ action }: Transition): boolean {
  if (action.kind === "guard") return action.condition.kind === "constant" && action.condition.value !== 0;
  return !["send", "receive", "run", "fire", "exit"].includes(action.kind);
}

/** Whether the guards include a comparison and its opposite, as `i < n` and `i >= n`. */
function coverAllCases(transitions: readonly Transition[]): boolean {
  const covered = new Map<string, number>();
  for (const { action } of transitions) {
    if (action.kind !== "guard") continue;
    const { left, right, orders } = asComparison(action.condition);
    const key = `${keyOf(left)} ${keyOf(right)}`;
    covered.set(key, (covered.get(key) ?? 0) | orders);
  }
  return [...covered.values()].includes(ALL_ORDERS);
}

export function mayBlock({ levels }: Location): boolean {
  const transitions = levels.flat();
  return !transitions.some(neverBlocks) && (transitions.length < 2 || !coverAllCases(transitions));
}

/** Whether the process goes on after this step without any other moving in between, if it can. */
export function keepsControl(type: ProcessType, { atomic, target }: Transition): boolean {
  return atomic || type.locations[target].insideDStep;
}

export function hasRendezvous({ globals, processTypes }: Model): boolean {
  const scopes = [globals, ...processTypes.map(({ locals }) => locals)];
  return scopes.some(({ channels }) => channels.some(({ capacity }) => capacity === 0));
}

/** Every layout that is tried, and every process of a type, asks the same question. */
const analysed = new WeakMap<Model, Map<ProcessType, ControlFlow[]>>();

export function analyseControlFlow(model: Model, type: ProcessType, everyLocation: boolean): ControlFlow {
  const byType = analysed.get(model) ?? new Map<ProcessType, ControlFlow[]>();
  const flows = byType.get(type) ?? [];
  analysed.set(model, byType.set(type, flows));
  flows[Number(everyLocation)] ??= analyse(model, type, everyLocation);
  return flows[Number(everyLocation)];
}

function analyse(model: Model, type: ProcessType, everyLocation: boolean): ControlFlow {
  const mayMeet = hasRendezvous(model);
  const arrivals = new Array<number>(type.locations.length).fill(0);
  // A run-time error in a claim leads to its end, whether or not a transition does.
  const isObserver = !model.processTypes.includes(type);
  const storable = new Set(isObserver ? [type.start, type.final] : [type.start]);
  const reached = new Set([type.start]);
  const blocking: boolean[] = [];
  for (const at of reached) {
    for (const { action, target, atomic } of type.locations[at].levels.flat()) {
      reached.add(target);
      // A channel operation is written out once for each kind of channel that it can meet.
      arrivals[target] += action.kind === "receive" && mayMeet ? 2 : 1;
      const location = type.locations[target];
      if (atomic) blocking[target] ??= mayBlock(location);
      const losesControl = !atomic || type.provided || blocking[target] || (action.kind === "send" && mayMeet);
      if (everyLocation || isObserver || (losesControl && !location.insideDStep)) storable.add(target);
    }
  }
  return { storable, arrivals };
}

export function mapTransitions(type: ProcessType, change: (transition: Transition) => Transition): ProcessType {
  const transitions = type.transitions.map(change);
  if (transitions.every((transition, id) => transition === type.transitions[id])) return type;
  const locations = type.locations.map((location) => ({
    ...location,
    levels: location.levels.map((level) => level.map(({ id }) => transitions[id])),
  }));
  return { ...type, transitions, locations };
}
