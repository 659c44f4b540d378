import { type Permutation, rotation } from "./action";
import type { Flaw, Prover } from "./proof/prover";

/** Sets of agents that were proved interchangeable. */
export interface Classes {
  /** Each has two or more. */
  readonly classes: readonly (readonly number[])[];
  /** They generate every permutation within the classes, and each is an automorphism. */
  readonly generators: readonly Permutation[];
  /** Why some agents that run the same code are in different classes. */
  readonly flaws: readonly Flaw[];
}

/**
 * Splits each group into classes. An exchange of two and a rotation of all generate all permutations of a set, and so
 * do the exchanges of one member with each other.
 */
export function findClasses(prover: Prover, agentCount: number, groups: readonly (readonly number[])[]): Classes {
  const generators: Permutation[] = [];
  const flaws: Flaw[] = [];
  function holds(agents: readonly number[]): boolean {
    const permutation = rotation(agentCount, agents);
    const flaw = prover.flawOf(permutation);
    if (!flaw) generators.push(permutation);
    else if (agents.length === 2) flaws.push(flaw);
    return !flaw;
  }
  function split(group: readonly number[]): number[][] {
    const [first, second] = group;
    const isPair = holds([first, second]);
    if (isPair) prover.budget.left *= PROMISING;
    if (isPair && (group.length === 2 || holds(group))) return [[...group]];
    const classes = isPair ? [[first, second]] : [[first], [second]];
    for (const agent of group.slice(2)) {
      // Neighbours are likeliest to be alike, and a few failures in a row show a ring or an order.
      const home = classes
        .toSorted((a, b) => b.length - a.length || b[0] - a[0])
        .slice(0, MAX_TRIED)
        .find(([member]) => holds([member, agent]));
      if (home) home.push(agent);
      else classes.push([agent]);
    }
    return classes.filter(({ length }) => length > 1);
  }
  return { classes: groups.flatMap(split), generators, flaws };
}

/** Once two agents are alike, the search is likely to gain enough to pay for this multiple of the work. */
const PROMISING = 16;
/** The classes that an agent is compared with. */
const MAX_TRIED = 3;

/** The logarithm of the number of permutations. */
export function weightOf({ classes }: Pick<Classes, "classes">): number {
  return classes.flatMap((members) => members.map((_, index) => Math.log(index + 1))).reduce((a, b) => a + b, 0);
}
