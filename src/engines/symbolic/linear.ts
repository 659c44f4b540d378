import { findComponents } from "../../base/components";
import type { Run } from "../../compile/stepper/types";
import { likelyPidCount, obligationsBelow } from "../../ir/fair-steps";
import type { Fairness } from "../../machine/search";
import type { Claim, TransitionSystem } from "../../system/system";
import type { LtlCheck, NeverCheck } from "../check";
import { assumingClaimFor, not } from "../claims";
import type { Problem, Supervisor } from "../engine";
import { vacuityWarning } from "../result";
import { automatonOf } from "./automaton";
import { EMPTY } from "./diagrams/forest";
import type { Exploration } from "./exploration";
import { FairCycles } from "./fair-cycles";
import { breachOf, coverageOf, errorNotes } from "./findings";
import { Meter } from "./meter";
import { pathFrom, runOf } from "./paths";
import { type Edge, Product } from "./product";
import { explore } from "./reachability";
import { assumedObligations, obligationsOf, structureOf } from "./structure";
import { subjectOf } from "./subject";

/** A fair run that the claim accepts. */
function acceptedRun(
  exploration: Exploration,
  system: TransitionSystem,
  claim: Claim,
  fairness: Fairness,
): Run | undefined {
  if (exploration.reached === EMPTY) return undefined;
  const structure = structureOf(exploration);
  const { space, states, stored, inner, stopped } = structure;
  const { forest } = space;
  const { locations } = automatonOf(space.system, claim);
  if (locations[0].hasEnded) return { choices: [] };
  // The claim does not see inner states.
  const edges = locations.flatMap((location, from): Edge[] => {
    const seen = new Map([...location.edges].map(([to, condition]) => [to, space.where(condition, stored)]));
    seen.set(from, forest.union(inner, seen.get(from) ?? EMPTY));
    return [...seen].flatMap(([to, set]) => (set === EMPTY ? [] : { from, to, set }));
  });
  const product = new Product(space, locations.length, edges);
  const moves = { ...structure.moves, repeated: claim.stutters ? stopped : EMPTY };
  const initial = space.initial();
  const start = product.join(
    locations.map((_, to) => space.where(locations[0].edges.get(to) ?? space.system.terms.false, initial)),
  );
  const hasEnded = (location: number): boolean => locations[location].hasEnded;
  const reached = product.closure("forward", moves, start, product.join(locations.map(() => states)), hasEnded);
  const ends = product.map(reached, (part, location) =>
    hasEnded(location) ? forest.intersection(part, stored) : EMPTY,
  );
  if (ends !== EMPTY) return runOf(pathFrom(product, start, moves, ends, reached));

  const isAccepting = (location: number): boolean => locations[location].isAccepting;
  const { members, componentOf } = findComponents(locations.map((location) => [...location.edges.keys()]));
  const obligations = [...obligationsOf(structure, fairness), ...assumedObligations(structure, system)];
  const cycles = new FairCycles(product, obligations, stored, isAccepting);
  for (const [component, all] of members.entries()) {
    if (!all.some(isAccepting)) continue;
    const hull = cycles.hullOf(
      product.map(reached, (part, at) => (componentOf[at] === component ? part : EMPTY)),
      moves,
    );
    if (hull === EMPTY) continue;
    const { path, cycleStart } = cycles.lasso(start, moves, reached, hull);
    return runOf(path, cycleStart);
  }
  return undefined;
}

/** Decides a formula of LTL or a never claim. */
export function checkLinear(
  problem: Problem,
  check: LtlCheck | NeverCheck,
  supervisor: Supervisor,
  pidCount = likelyPidCount(problem.model),
): void {
  const planned = assumingClaimFor(problem.model, check);
  if ("verdict" in planned) {
    supervisor.report({ results: [planned], warnings: [] });
    return;
  }
  const { body, assumptions } = planned;
  const obligations = obligationsBelow(problem.model, pidCount);
  const { stutter, premises } = check.kind === "ltl" ? check : { stutter: true, premises: [] };
  const subject = subjectOf(problem, {
    claim: { body, stutter },
    invariants: premises.map(not),
    assumptions,
    obligations,
  });
  const meter = new Meter(supervisor, [check.check]);
  const exploration = explore(subject.system, meter, () => supervisor.isWanted(check.check));
  const { claim } = subject.system;
  if (!exploration.isComplete || !claim) return;
  const { space } = exploration;
  meter.count(space.count(exploration.stored()), true);
  const run = acceptedRun(exploration, subject.system, claim, problem.fairness);
  const met = subject.pidCount?.() ?? 0;
  if (run && problem.model.fairSteps && met > pidCount) {
    checkLinear(problem, check, supervisor, met);
    return;
  }
  const { warnings } = coverageOf(subject, exploration);
  if (run) {
    supervisor.report({ results: [meter.result(check.check, { kind: "violated", run })], warnings });
    return;
  }
  const isVacuous = space.system.invariants.some((denial) => !exploration.isReached(breachOf(exploration, denial)));
  supervisor.report({
    results: [meter.result(check.check, { kind: "holds" }, errorNotes(exploration))],
    warnings: isVacuous ? [...warnings, vacuityWarning(check.check, check.span)] : warnings,
  });
}
