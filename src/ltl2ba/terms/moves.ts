import { type Bdd, FALSE } from "../symbolic/bdd";
import type { Labels } from "../symbolic/labels";

/** The ways to take one step: a label for each set of burdens that the step leaves to the next position. */
export type Moves = ReadonlyMap<bigint, Bdd>;

export function move(burdens: bigint, label: Bdd): Moves {
  return new Map(label === FALSE ? [] : [[burdens, label]]);
}

export function either(labels: Labels, alternatives: readonly Moves[]): Moves {
  const moves = new Map<bigint, Bdd>();
  for (const alternative of alternatives) for (const [burdens, label] of alternative) labels.add(moves, burdens, label);
  return dropDominated(labels, moves);
}

export function both(labels: Labels, first: Moves, second: Moves): Moves {
  const moves = new Map<bigint, Bdd>();
  first.forEach((firstLabel, firstBurdens) => {
    for (const [burdens, label] of second) labels.add(moves, firstBurdens | burdens, labels.and(firstLabel, label));
  });
  return dropDominated(labels, moves);
}

/** A move is needless where another leaves fewer burdens. This is what makes `<> p` deterministic. */
function dropDominated(labels: Labels, moves: Moves): Moves {
  if (moves.size < 2) return moves;
  labels.budget.spend(moves.size * moves.size);
  const kept = new Map<bigint, Bdd>();
  moves.forEach((label, burdens) => {
    let needed = label;
    moves.forEach((better, fewer) => {
      if (fewer < burdens && (fewer & burdens) === fewer) needed = labels.unless(needed, better);
    });
    labels.add(kept, burdens, needed);
  });
  return kept;
}
