import { entry } from "../../base/memo";
import type { Fairness } from "../../machine/search";
import { type FlatCommand, NO_PROCESS, type Observation, Unsupported } from "../../system/flat/flat-system";
import { type Diagram, EMPTY } from "./diagrams/forest";
import type { Exploration } from "./exploration";
import { FairCycles, type Obligation } from "./fair-cycles";
import { type Moves, movesOf, Product } from "./product";
import type { StateSpace } from "./state-space";

/** All reachable states as a Kripke structure, for the temporal logics. */
export interface Structure {
  readonly space: StateSpace;
  /** Without the inner states from which every way ends in a run-time error. */
  readonly states: Diagram;
  readonly stored: Diagram;
  readonly inner: Diagram;
  /** The states without a successor. */
  readonly stopped: Diagram;
  /** They repeat no state. */
  readonly moves: Moves;
}

export function structureOf(exploration: Exploration): Structure {
  const { space, moves, reached } = exploration;
  const { forest } = space;
  if (divergentStates(exploration) !== EMPTY) throw new Unsupported("an atomic sequence that can go on for ever");
  const stored = exploration.stored();
  const states = space.closure("backward", moves.relation, stored, reached);
  const stopped = forest.difference(stored, space.step("backward", moves.relation, states, stored));
  return { space, states, stored, inner: forest.difference(states, stored), stopped, moves };
}

/** The states, none of them inner, from which a step can go on for ever. */
export function divergentStates(exploration: Exploration): Diagram {
  const { space, moves, reached } = exploration;
  const stored = exploration.stored();
  const inner = space.forest.difference(reached, stored);
  if (inner === EMPTY) return EMPTY;
  const product = new Product(space);
  const [cycles] = product.partsOf(new FairCycles(product, [], stored).hullOf(product.join([inner]), moves));
  return space.step("backward", moves.relation, space.closure("backward", moves.relation, cycles, inner), stored);
}

/** One for each pair of a request and a response. A request for a step does not count where the run has stopped. */
export function assumedObligations(
  { space, stored, stopped }: Structure,
  pairs: readonly Observation[],
  areOfSteps: boolean,
): Obligation[] {
  const { forest } = space;
  const moves = movesOf(space, []);
  return Array.from({ length: pairs.length / 2 }, (_, index) => {
    const [request, response] = pairs.slice(2 * index, 2 * index + 2).map(({ value }) => value);
    const enabled = space.where(request, areOfSteps ? forest.difference(stored, stopped) : stored);
    const answered = space.where(response, stored);
    const disabled = forest.union(answered, forest.difference(stored, enabled));
    return { moves, isStrong: request.kind !== "constant", enabled, disabled, answered };
  });
}

/** One for each process. */
export function obligationsOf({ space, states, stored, moves }: Structure, fairness: Fairness): Obligation[] {
  const byProcess = new Map<number, FlatCommand[]>();
  for (const command of fairness === "none" ? [] : moves.commands) {
    if (command.process !== NO_PROCESS) entry(byProcess, command.process, () => []).push(command);
  }
  return [...byProcess.values()].map((commands) => {
    const own = movesOf(space, commands);
    const enabled = space.step("backward", own.relation, states, stored);
    return { moves: own, isStrong: fairness === "strong", enabled, disabled: space.forest.difference(stored, enabled) };
  });
}
