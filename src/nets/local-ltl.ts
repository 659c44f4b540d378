import { findComponents } from "../base/components";
import { type Condition, combined, negation } from "../ir/net";
import { type BuchiAutomaton, type BuchiEdge, isAcceptingSink } from "../ltl2ba/automaton";
import type { Markings } from "./markings";
import type { PathAutomaton, PathState } from "./path-search";
import { guideTo } from "./strategies";

function conditionOf({ guard }: BuchiEdge, atoms: readonly Condition[]): Condition {
  const cubes = guard.map(({ positive, negative }) =>
    combined("all", [...positive.map((atom) => atoms[atom]), ...negative.map((atom) => negation(atoms[atom]))]),
  );
  return combined("any", cubes);
}

/** The automaton over markings. Each state prefers, and is guided to, the edges that bring it closer to acceptance. */
export function pathAutomaton(
  automaton: BuchiAutomaton,
  atoms: readonly Condition[],
  markings: Markings,
): PathAutomaton {
  const { initial, states } = automaton;
  const { members, componentOf } = findComponents(states.map(({ edges }) => edges.map(({ target }) => target)));
  const kinds = states.map(({ accepting, edges }, state): PathState["kind"] => {
    if (isAcceptingSink(automaton, state)) return "final";
    return accepting && edges.some(({ target }) => componentOf[target] === componentOf[state]) ? "accepting" : "plain";
  });
  const distances = kinds.map((kind): number => ({ final: 0, accepting: 1, plain: Infinity })[kind]);
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const [state, { edges }] of states.entries()) {
      markings.spend(10 * edges.length);
      const least = edges.reduce((best, { target }) => Math.min(best, distances[target] + 1), Infinity);
      if (least < distances[state]) [distances[state], hasChanged] = [least, true];
    }
  }
  return {
    initial,
    isWeak: members.every((all) => all.every((state) => kinds[state] === kinds[all[0]])),
    states: states.map((state, at): PathState => {
      const useful = state.edges.filter(({ target }) => distances[target] < Infinity);
      const edges = useful.sort((a, b) => distances[a.target] - distances[b.target]);
      const closer = edges.filter(({ target }) => distances[target] < distances[at]);
      return {
        kind: kinds[at],
        guide:
          closer.length > 0
            ? guideTo(
                combined(
                  "any",
                  closer.map((edge) => conditionOf(edge, atoms)),
                ),
              )
            : undefined,
        edges: edges.map((edge) => {
          const { distance, work } = guideTo(conditionOf(edge, atoms));
          const test = (marking: number): boolean => {
            markings.spend(work);
            return distance(markings.at(marking)) === 0;
          };
          return { test, target: edge.target };
        }),
      };
    }),
  };
}
