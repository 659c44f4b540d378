import type { Run } from "../../compile/stepper/types";
import type { FlatStep } from "../../system/flat/flat-system";
import { choicesOf } from "../flat-runs";
import { type Diagram, EMPTY } from "./diagrams/forest";
import { Region } from "./diagrams/region";
import type { Moves, Product, Visit } from "./product";

/** A question for a path, in sets of the product. */
export interface Journey {
  readonly moves: Moves;
  readonly from: Diagram;
  /** Has `from` too. */
  readonly within: Diagram;
  /** The states of a set at which the path may end. */
  readonly goalsIn: (set: Diagram) => Diagram;
}

/** A shortest path is worth this much work. */
export const WORK_FOR_SHORTEST = 500_000;

/** Walks back from a goal in the last layer. */
function walkBack(product: Product, moves: Moves, layers: readonly Diagram[], goals: Diagram): Visit[] {
  const region = new Region(product.space.forest);
  const visits = [product.pick(goals)];
  for (let layer = layers.length - 2; layer >= 0; layer--, region.tidy([]))
    visits.push(product.pick(product.step("backward", moves, product.setOf(visits[visits.length - 1]), layers[layer])));
  return linked(product, moves, visits.reverse());
}

function linked(product: Product, moves: Moves, visits: readonly Visit[]): Visit[] {
  return visits.map((visit, index) => (index === 0 ? visit : product.link(moves, visits[index - 1], visit)));
}

/** Breadth-first search. Undefined if there is no path, or if it takes more than this much work. */
export function shortestPath(
  product: Product,
  { moves, from, within, goalsIn }: Journey,
  work: number,
): Visit[] | undefined {
  const { space } = product;
  const { forest } = space;
  const lastWork = space.work + work;
  const region = new Region(forest);
  const sets = [from, from];
  for (let frontier = from; frontier !== EMPTY; frontier = sets[sets.length - 1]) {
    const goals = goalsIn(frontier);
    if (goals !== EMPTY) return walkBack(product, moves, sets.slice(1), goals);
    if (space.work > lastWork) break;
    const fresh = forest.difference(product.step("forward", moves, frontier, within), sets[0]);
    sets[0] = forest.union(sets[0], fresh);
    sets.push(fresh);
    region.tidy(sets);
  }
  return undefined;
}

/** A path that is known to exist, found by saturation for each stay of the automaton in a location. */
export function saturatedPath(product: Product, { moves, from, within, goalsIn }: Journey): Visit[] {
  const { space } = product;
  const { forest } = space;
  const insides = product.partsOf(product.staying(within));
  const stay = (set: Diagram, goals: Diagram): Visit[] | undefined => {
    if (forest.intersection(set, goals) !== EMPTY) return [product.pick(forest.intersection(set, goals))];
    for (const [location, part] of product.partsOf(set).entries()) {
      const [inside, wanted] = [insides[location], forest.childOf(goals, location)];
      const states = wanted !== EMPTY && space.path(moves.relation, forest.intersection(part, inside), wanted, inside);
      if (states) return states.map((state) => ({ location, state }));
    }
    return undefined;
  };
  const goals = goalsIn(within);
  const rounds: { readonly fresh: Diagram; readonly seen: Diagram }[] = [];
  let [fresh, seen, path] = [from, EMPTY, stay(from, goals)];
  for (; !path; path = stay(fresh, goals)) {
    const closed = product.map(fresh, (part, at) =>
      space.closure("forward", moves.relation, forest.intersection(part, insides[at]), insides[at]),
    );
    seen = forest.union(seen, forest.union(fresh, closed));
    rounds.push({ fresh, seen });
    fresh = forest.difference(product.step("forward", moves, seen, within), seen);
    if (fresh === EMPTY) throw new Error("no path leads to a state that was reached");
  }
  for (const round of rounds.reverse()) {
    const earlier = stay(round.fresh, product.step("backward", moves, product.setOf(path[0]), round.seen));
    if (!earlier) throw new Error("no path leads to a state that was reached");
    path = [...earlier, ...path];
  }
  return linked(product, moves, path);
}

/** A path that is known to exist: a shortest one, unless that is much harder to find. */
export function pathFrom(product: Product, from: Diagram, moves: Moves, goals: Diagram, within: Diagram): Visit[] {
  const journey = { moves, from, within, goalsIn: (set: Diagram) => product.space.forest.intersection(set, goals) };
  return shortestPath(product, journey, WORK_FOR_SHORTEST) ?? saturatedPath(product, journey);
}

/** From the path's last state to one of the goals. */
export function extend(product: Product, path: Visit[], moves: Moves, goals: Diagram, within: Diagram): void {
  const from = product.setOf(path[path.length - 1]);
  for (const visit of pathFrom(product, from, moves, goals, within).slice(1)) path.push(visit);
}

/** One step from the path's last state, to one of the goals. */
export function advance(product: Product, path: Visit[], moves: Moves, goals: Diagram): void {
  const last = path[path.length - 1];
  path.push(product.link(moves, last, product.pick(product.step("forward", moves, product.setOf(last), goals))));
}

/** The statements of a path and then the further ones. If there is a cycle, it begins at the visit with that index. */
export function runOf(path: readonly Visit[], cycleStart?: number, further: readonly FlatStep[] = []): Run {
  const stepsOf = (visits: readonly Visit[]): FlatStep[] => visits.flatMap(({ command }) => command?.steps ?? []);
  const choices = choicesOf([...stepsOf(path), ...further]);
  if (cycleStart === undefined) return { choices };
  return { choices, cycleStart: choicesOf(stepsOf(path.slice(0, cycleStart + 1))).length };
}
