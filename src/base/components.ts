export interface Components {
  /** The states of each component. Edges lead only to the same component or an earlier one. */
  readonly members: readonly (readonly number[])[];
  readonly componentOf: readonly number[];
}

/** Strongly connected components, without recursion (Tarjan, "Depth-first search and linear graph algorithms", 1972). */
export function findComponents(successors: readonly (readonly number[])[]): Components {
  const members: number[][] = [];
  const componentOf = successors.map(() => -1);
  const position = successors.map(() => -1);
  const lowest = successors.map(() => -1);
  const nextEdge = successors.map(() => 0);
  const open: number[] = [];
  for (let root = 0; root < successors.length; root++) {
    const path = position[root] < 0 ? [root] : [];
    while (path.length > 0) {
      const state = path[path.length - 1];
      if (position[state] < 0) {
        position[state] = open.push(state) - 1;
        lowest[state] = position[state];
      }
      if (nextEdge[state] < successors[state].length) {
        const target = successors[state][nextEdge[state]];
        if (position[target] < 0) {
          path.push(target);
          continue;
        }
        if (componentOf[target] < 0) lowest[state] = Math.min(lowest[state], lowest[target]);
        nextEdge[state]++;
        continue;
      }
      path.pop();
      if (lowest[state] === position[state]) {
        const component = open.splice(position[state]);
        for (const member of component) componentOf[member] = members.length;
        members.push(component);
      }
    }
  }
  return { members, componentOf };
}
