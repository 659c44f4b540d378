import { joinRoutes, lastNode, type Route, Router } from "../../../search/scc/routes";
import type { Claim } from "./claims";
import type { Labelling, Task } from "./labelling";

export type PathClaim = Extract<Claim, { kind: "next" | "reach" | "stay" }>;

/** A stretch of a run that bears out one claim. */
export interface Stage {
  readonly claim: PathClaim;
  /** Whether it takes any step before its goal or its cycle. */
  readonly moves: boolean;
}

/** As much of why a claim holds as one run can show. */
export interface Evidence {
  readonly stem: Route;
  /** From the stem's last node. It has no edges if the run stops there. */
  readonly cycle?: Route;
  readonly stages: readonly Stage[];
  /** A claim about all paths from the stem's last node, which no run can show. */
  readonly remainder?: Claim;
}

/** The claim must surely hold at the start. */
export function* findEvidence(labelling: Labelling, claim: Claim, start: number): Task<Evidence> {
  let stem: Route = { nodes: [start], edges: [] };
  const stages: Stage[] = [];
  let current = yield* mainReason(labelling, claim, start, new Map());
  while (current && current.kind !== "deny") {
    const from = lastNode(stem);
    if (current.kind === "stay") {
      const { leg, cycle } = staying(labelling, from, yield* labelling.label(current));
      return {
        stem: joinRoutes(stem, leg),
        cycle,
        stages: [...stages, { claim: current, moves: leg.edges.length > 0 }],
      };
    }
    const leg = yield* reaching(labelling, from, current);
    stem = joinRoutes(stem, leg);
    stages.push({ claim: current, moves: leg.edges.length > 0 });
    current = yield* mainReason(labelling, current.goal, lastNode(stem), new Map());
  }
  return { stem, stages, remainder: current };
}

type Reason = PathClaim | Extract<Claim, { kind: "deny" }> | undefined;

/** The temporal part that a claim rests on at a node, if any: by preference one that a path can show. */
function* mainReason(labelling: Labelling, claim: Claim, node: number, known: Map<Claim, Reason>): Task<Reason> {
  if (claim.kind === "constant" || claim.kind === "atom") return undefined;
  if (claim.kind === "next" || claim.kind === "reach" || claim.kind === "stay" || claim.kind === "deny") return claim;
  if (known.has(claim)) return known.get(claim);
  const reasons: Reason[] = [];
  for (const part of [claim.left, claim.right]) {
    if ((yield* labelling.label(part))[node] !== 0) reasons.push(yield* mainReason(labelling, part, node, known));
  }
  const plainlySo = claim.kind === "either" && reasons.includes(undefined);
  const reason = plainlySo
    ? undefined
    : (reasons.find((part) => part && part.kind !== "deny") ?? reasons.find(Boolean));
  known.set(claim, reason);
  return reason;
}

function* reaching(labelling: Labelling, from: number, claim: Exclude<PathClaim, { kind: "stay" }>): Task<Route> {
  const { graph } = labelling.structure;
  const goal = yield* labelling.label(claim.goal);
  const onTheWay = yield* labelling.label(claim);
  const router = new Router(graph);
  const through = (node: number): boolean => onTheWay[node] !== 0;
  return claim.kind === "next" && graph.hasEdges(from)
    ? router.toEdge([from], (edge) => goal[graph.target(edge)] !== 0, through)
    : router.toNode([from], (node) => goal[node] !== 0, through);
}

function staying(labelling: Labelling, from: number, within: Uint8Array): { leg: Route; cycle: Route } {
  const { graph, fairness } = labelling.structure;
  const cycles = labelling.cyclesWithin(within);
  const router = new Router(graph);
  const inside = (node: number): boolean => within[node] !== 0;
  const leg = router.toNode([from], (node) => inside(node) && (cycles?.has(node) || !graph.hasEdges(node)), inside);
  const end = lastNode(leg);
  return { leg, cycle: cycles?.has(end) ? router.fairCycle(end, cycles, fairness) : { nodes: [end], edges: [] } };
}
