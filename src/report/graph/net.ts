import { counted } from "../../base/grouped";
import type { Snapshot } from "../../compile/stepper/types";
import type { Model } from "../../ir/model";
import { labelsOf, netOf } from "../../ir/net-model";
import type { Drawing, DrawnEdge, DrawnNode } from "./drawing";

export function markedPlaces({ globals }: Snapshot): string[] {
  return [...globals].flatMap(([{ path }, [tokens]]) => (tokens > 0 ? `${path[0].name} = ${tokens}` : []));
}

export function drawNet(model: Model): Drawing {
  const [{ initial, transitions, capacities = [] }, labels] = [netOf(model), labelsOf(model)];
  const places = labels.places.map((name, place): DrawnNode => {
    const tokens = initial[place] > 0 ? [counted(initial[place], "token")] : [];
    return {
      look: "place",
      lines: [name, ...tokens, ...(capacities[place] < Infinity ? [`at most ${capacities[place]}`] : [])],
    };
  });
  const edges = transitions.flatMap((arcs, id) =>
    arcs.flatMap(({ place, needs, below, change }) => {
      const node = places.length + id;
      const arc = (weight: number, from: number, to: number, look?: DrawnEdge["look"]): DrawnEdge[] =>
        weight > 0 && weight < Infinity ? [{ from, to, look, lines: weight > 1 ? [String(weight)] : [] }] : [];
      const isCapacity = change > 0 && below === capacities[place] - change + 1;
      return [
        ...(change === 0
          ? arc(needs, place, node, "read")
          : [...arc(needs, place, node), ...arc(needs + change, node, place)]),
        ...(isCapacity ? [] : arc(below, place, node, "inhibitor")),
      ];
    }),
  );
  const boxes = labels.transitions.map(({ text }): DrawnNode => ({ look: "transition", lines: [text] }));
  return { title: model.files[0].path, nodes: [...places, ...boxes], edges };
}
