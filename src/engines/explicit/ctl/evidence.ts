import { joinRoutes, lastNode, PathFinder, type Route } from "../../../search/graph/routes";
import type { Labelling, Task } from "./labelling";
import type { Subformula } from "./normal-form";

export type PathFormula = Extract<Subformula, { kind: "EX" | "EU" | "EG" }>;

/** A stretch of a run that bears out one subformula. */
export interface Stage {
  readonly subformula: PathFormula;
  /** Whether it takes any step before its goal or its cycle. */
  readonly moves: boolean;
}

/** As much of why a subformula holds as one run can show. */
export interface Evidence {
  readonly stem: Route;
  /** From the stem's last node. It has no edges if the run stops there. */
  readonly cycle?: Route;
  readonly stages: readonly Stage[];
  /** A subformula about all paths from the stem's last node, which no run can show. */
  readonly remainder?: Subformula;
}

/** The subformula must surely hold at the start. */
export function* findEvidence(labelling: Labelling, subformula: Subformula, start: number): Task<Evidence> {
  let stem: Route = { nodes: [start], edges: [] };
  const stages: Stage[] = [];
  let current = yield* mainReason(labelling, subformula, start, new Map());
  while (current && current.kind !== "not") {
    const from = lastNode(stem);
    if (current.kind === "EG") {
      const { leg, cycle } = staying(labelling, from, yield* labelling.label(current));
      return {
        stem: joinRoutes(stem, leg),
        cycle,
        stages: [...stages, { subformula: current, moves: leg.edges.length > 0 }],
      };
    }
    const leg = yield* reaching(labelling, from, current);
    stem = joinRoutes(stem, leg);
    stages.push({ subformula: current, moves: leg.edges.length > 0 });
    current = yield* mainReason(labelling, current.goal, lastNode(stem), new Map());
  }
  return { stem, stages, remainder: current };
}

type Reason = PathFormula | Extract<Subformula, { kind: "not" }> | undefined;

/** The temporal part that a subformula rests on at a node, if any: by preference one that a path can show. */
function* mainReason(
  labelling: Labelling,
  subformula: Subformula,
  node: number,
  known: Map<Subformula, Reason>,
): Task<Reason> {
  if (subformula.kind === "constant" || subformula.kind === "atom") return undefined;
  if (subformula.kind === "EX" || subformula.kind === "EU" || subformula.kind === "EG" || subformula.kind === "not")
    return subformula;
  if (known.has(subformula)) return known.get(subformula);
  const reasons: Reason[] = [];
  for (const part of [subformula.left, subformula.right]) {
    if ((yield* labelling.label(part))[node] !== 0) reasons.push(yield* mainReason(labelling, part, node, known));
  }
  const plainlySo = subformula.kind === "or" && reasons.includes(undefined);
  const reason = plainlySo ? undefined : (reasons.find((part) => part && part.kind !== "not") ?? reasons.find(Boolean));
  known.set(subformula, reason);
  return reason;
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
