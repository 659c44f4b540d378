import type { FlatState, FlatSystem } from "../../system/flat/flat-system";
import { Flattener } from "../../system/flat/flattener";
import { type FlatTerm, valueIn } from "../../system/flat/terms";
import type { TransitionSystem } from "../../system/system";
import { type Diagram, EMPTY } from "./diagrams/forest";
import type { Exploration } from "./exploration";
import type { Meter } from "./meter";
import { candidateOrders } from "./order/candidates";
import { Race } from "./race";
import type { StateSpace } from "./state-space";

class Outgrown extends Error {
  constructor(readonly witnesses: readonly (readonly [FlatState, FlatTerm])[]) {
    super("a flat system is outgrown");
  }
}

/** Starts `explore` again if the flat system is wrong for the successors of any of these states. */
export function checkGuesses(space: StateSpace, set: Diagram): void {
  const { terms, outgrown } = space.system;
  const witnesses: [FlatState, FlatTerm][] = [];
  for (let rest = space.where(terms.any(outgrown), set); rest !== EMPTY; ) {
    const state = space.pick(rest);
    const conditions = outgrown.filter((condition) => valueIn(state, condition) !== 0);
    for (const condition of conditions) witnesses.push([state, condition]);
    rest = space.forest.difference(rest, space.where(terms.any(conditions), rest));
  }
  if (witnesses.length > 0) throw new Outgrown(witnesses);
}

/** Looks at states that are surely reachable, and says whether more are wanted. */
export type Inspector = (exploration: Exploration) => boolean;

function exploreFlat(system: FlatSystem, meter: Meter, inspect: Inspector): Exploration {
  const race = new Race(system, candidateOrders(system), meter);
  for (;;) {
    const leader = race.advance();
    checkGuesses(leader.space, leader.reached);
    meter.count(leader.storedCount());
    if (!inspect(leader) || leader.isComplete) return leader;
  }
}

/** All reachable states, or as many as the inspector wants. */
export function explore(system: TransitionSystem, meter: Meter, inspect: Inspector = () => true): Exploration {
  const flattener = new Flattener(system);
  for (;;) {
    try {
      return exploreFlat(flattener.flatten(), meter, inspect);
    } catch (error) {
      if (!(error instanceof Outgrown)) throw error;
      for (const [state, condition] of error.witnesses) flattener.learn(state, condition);
      meter.keepOnly([]);
    }
  }
}
