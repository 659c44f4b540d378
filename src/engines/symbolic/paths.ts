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

/** Walks back from a goal in the last layer. `earlier` names a layer before the given one that has one of the states. */
function walkBack(
  product: Product,
  moves: Moves,
  layers: readonly Diagram[],
  goals: Diagram,
  earlier: (states: Diagram, layer: number) => number,
): Visit[] {
  const { forest } = product.space;
  const region = new Region(forest);
  const visits: Visit[] = [];
  let visit = product.pick(goals);
  for (let layer = layers.length - 1; layer > 0; region.tidy([])) {
    const sources = product.step("backward", moves, product.setOf(visit), layers[layer - 1]);
    layer = earlier(sources, layer);
    const before = product.pick(forest.intersection(sources, layers[layer]));
    visits.push(product.link(moves, before, visit));
    visit = before;
  }
  return [visit, ...visits.reverse()];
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
    if (goals !== EMPTY) return walkBack(product, moves, sets.slice(1), goals, (_, layer) => layer - 1);
    if (space.work > lastWork) break;
    const fresh = forest.difference(product.step("forward", moves, frontier, within), sets[0]);
    sets[0] = forest.union(sets[0], fresh);
    sets.push(fresh);
    region.tidy(sets);
  }
  return undefined;
}

/**
 * The layers of a breadth-first search count steps, which can make their diagrams far larger than that of all states.
 * Chaining (Roig, Cortadella and Pastor, "Verification of asynchronous circuits by BDD-based model checking of Petri
 * nets", 1995) counts nothing. Going back to the earliest predecessor each time keeps its path short.
 */
export function chainedPath(product: Product, { moves, from, within, goalsIn }: Journey): Visit[] {
  const { space } = product;
  const { forest } = space;
  const parts = [...space.partsOf(moves.relation), space.relation([])].map((relation) => ({ ...moves, relation }));
  const region = new Region(forest);
  const layers = [from];
  /** The first layer before `end` that passes a test which all later ones pass too. */
  const firstLayer = (end: number, passes: (layer: Diagram) => boolean): number => {
    let [low, high] = [0, end - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (passes(layers[middle])) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  while (goalsIn(layers[layers.length - 1]) === EMPTY) {
    const { length } = layers;
    for (const part of parts) {
      const reached = layers[layers.length - 1];
      const more = forest.union(reached, product.step("forward", part, reached, within));
      if (more !== reached) layers.push(more);
      region.tidy(layers);
    }
    if (layers.length === length) throw new Error("no path leads to a state that was reached");
  }
  layers.length = 1 + firstLayer(layers.length, (layer) => goalsIn(layer) !== EMPTY);
  return walkBack(product, moves, layers, goalsIn(layers[layers.length - 1]), (states, end) =>
    firstLayer(end, (layer) => forest.intersection(layer, states) !== EMPTY),
  );
}

/** A path that is known to exist: a shortest one, unless that is much harder to find. */
export function pathFrom(product: Product, from: Diagram, moves: Moves, goals: Diagram, within: Diagram): Visit[] {
  const journey = { moves, from, within, goalsIn: (set: Diagram) => product.space.forest.intersection(set, goals) };
  return shortestPath(product, journey, WORK_FOR_SHORTEST) ?? chainedPath(product, journey);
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
