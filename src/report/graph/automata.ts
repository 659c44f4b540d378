import { statementPosition } from "../../base/span";
import type { Location, Model, ProcessType } from "../../ir/model";
import type { Drawing, DrawnEdge, DrawnNode } from "./drawing";

export function placeName(type: ProcessType, at: number): string {
  const { labels, span }: Location = type.locations[at];
  return labels.join(", ") || (at === type.final ? "end" : `line ${statementPosition(span).line}`);
}

/** The automaton of each proctype and never claim. */
export function drawAutomata(model: Model): Drawing[] {
  const claims = model.properties.flatMap((property) => (property.kind === "never" ? [property.claim] : []));
  return [...model.processTypes, ...claims].map(drawAutomaton);
}

function drawAutomaton(type: ProcessType): Drawing {
  const numbers = new Map([[type.start, 0]]);
  const nodes: DrawnNode[] = [];
  const edges: DrawnEdge[] = [];
  for (const [at, from] of numbers) {
    const { levels, validEnd } = type.locations[at];
    nodes.push({ lines: [placeName(type, at)], look: validEnd ? "final" : "plain" });
    for (const [level, transitions] of levels.entries()) {
      for (const { action, target, text } of transitions) {
        if (action.kind === "exit") continue;
        const to = numbers.get(target) ?? numbers.size;
        numbers.set(target, to);
        edges.push({ from, to, lines: [level < levels.length - 1 ? `unless ${text}` : text] });
      }
    }
  }
  return { title: type.name, start: 0, nodes, edges };
}
