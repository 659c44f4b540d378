import { joinRoutes, lastNode, PathFinder, type Route } from "../../../search/graph/routes";
import type { Subformula } from "../../ctl/normal-form";
import { mainReason, type PathFormula, type Reasons, type Stage } from "../../ctl/reasons";
import type { Labelling, Task } from "./labelling";

export interface Evidence extends Reasons {
  readonly stem: Route;
  /** From the stem's last node. It has no edges if the run stops there. */
  readonly cycle?: Route;
}

/** The subformula must surely hold at the start. */
export function* findEvidence(labelling: Labelling, subformula: Subformula, start: number): Task<Evidence> {
  let stem: Route = { nodes: [start], edges: [] };
  const stages: Stage[] = [];
  const holdsAtEnd = (part: Subformula): boolean => labelling.isSure(part, lastNode(stem));
  let current = mainReason(subformula, holdsAtEnd);
  while (current && current.kind !== "not") {
    const from = lastNode(stem);
    if (current.kind === "EG") {
      const { leg, cycle } = staying(labelling, from, yield* labelling.label(current));
      return {
        stem: joinRoutes(stem, leg),
        cycle,
        stops: cycle.edges.length === 0,
        stages: [...stages, { subformula: current, moves: leg.edges.length > 0 }],
      };
    }
    const leg = yield* reaching(labelling, from, current);
    stem = joinRoutes(stem, leg);
    stages.push({ subformula: current, moves: leg.edges.length > 0 });
    current = mainReason(current.goal, holdsAtEnd);
  }
  return { stem, stages, remainder: current };
}

function* reaching(labelling: Labelling, from: number, subformula: Exclude<PathFormula, { kind: "EG" }>): Task<Route> {
  const { graph } = labelling.structure;
  const goal = yield* labelling.label(subformula.goal);
  const onTheWay = yield* labelling.label(subformula);
  const finder = new PathFinder(graph);
  const through = (node: number): boolean => onTheWay[node] !== 0;
  return subformula.kind === "EX" && graph.hasEdges(from)
    ? finder.toEdge([from], (edge) => goal[graph.target(edge)] !== 0, through)
    : finder.toNode([from], (node) => goal[node] !== 0, through);
}

function staying(labelling: Labelling, from: number, within: Uint8Array): { leg: Route; cycle: Route } {
  const { graph, fairness } = labelling.structure;
  const cycles = labelling.cyclesWithin(within);
  const finder = new PathFinder(graph);
  const inside = (node: number): boolean => within[node] !== 0;
  const leg = finder.toNode([from], (node) => inside(node) && (cycles?.has(node) || !graph.hasEdges(node)), inside);
  const end = lastNode(leg);
  return { leg, cycle: cycles?.has(end) ? finder.fairCycle(end, cycles, fairness) : { nodes: [end], edges: [] } };
}
