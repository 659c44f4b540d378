import type { Run } from "../../compile/stepper/types";
import { type FlatTerm, valueIn } from "../../system/flat/terms";
import type { SafetyCheck } from "../check";
import { not, readsOfLast } from "../claims";
import type { Problem, Supervisor } from "../engine";
import { vacuityWarning } from "../result";
import type { Diagram } from "./diagrams/forest";
import { EVERYWHERE } from "./diagrams/images";
import type { Exploration } from "./exploration";
import { breachOf, coverageOf, errorNotes } from "./findings";
import { Meter } from "./meter";
import { type Journey, runOf, saturatedPath, shortestPath, WORK_FOR_SHORTEST } from "./paths";
import { Product, type Visit } from "./product";
import { checkGuesses, explore } from "./reachability";
import { divergentStates } from "./structure";
import { subjectOf } from "./subject";

/** Saturation goes deep first. This share of the work goes to a breadth-first search, for violations near the start. */
const BREADTH_FIRST_SHARE = 1 / 32;

/** So many goals share the work. */
function pathTo(exploration: Exploration, goal: FlatTerm, goals: number): Visit[] | undefined {
  const { space, moves, reached, isComplete } = exploration;
  if (goal === space.system.terms.false) return undefined;
  const product = new Product(space);
  const goalsIn = (set: Diagram): Diagram =>
    product.map(set, (part) => {
      if (!isComplete) checkGuesses(space, part);
      return space.where(goal, part);
    });
  const journey: Journey = { moves, from: product.join([space.initial()]), within: EVERYWHERE, goalsIn };
  if (!exploration.isReached(goal)) {
    return isComplete ? undefined : shortestPath(product, journey, (BREADTH_FIRST_SHARE * space.work) / goals);
  }
  return (
    shortestPath(product, journey, WORK_FOR_SHORTEST + space.work / goals) ??
    saturatedPath(product, { ...journey, within: product.join([reached]) })
  );
}

/** Decides the checks in one exploration, and reports each violation as soon as a part of the states shows it. */
export function checkSafety(problem: Problem, checks: readonly SafetyCheck[], supervisor: Supervisor): void {
  const conditions = checks.flatMap((check) =>
    check.kind === "invariant" ? [check.invariant, ...check.premises.map(not)] : [],
  );
  const subject = subjectOf(problem, {
    invariants: conditions,
    labels: problem.reduce ? [] : readsOfLast(problem.model),
  });
  const meter = new Meter(
    supervisor,
    checks.map(({ check }) => check),
  );
  const violated = new Set<SafetyCheck>();
  const open = (): SafetyCheck[] => checks.filter((check) => !violated.has(check) && supervisor.isWanted(check.check));

  function counterexample(exploration: Exploration, check: SafetyCheck): Run | undefined {
    const { terms, faults, failsAtStart, isDeadlock, invariants } = exploration.space.system;
    if (check.kind !== "assertions") {
      const goal =
        check.kind === "invariant"
          ? breachOf(exploration, invariants[conditions.indexOf(check.invariant)])
          : isDeadlock;
      const path = pathTo(exploration, goal, checks.length);
      return path && runOf(path);
    }
    if (failsAtStart) return { choices: [] };
    const path = pathTo(exploration, terms.any(faults.map(({ guard }) => guard)), checks.length);
    if (!path) return undefined;
    const met = faults.filter(({ guard }) => valueIn(path[path.length - 1].state, guard) !== 0);
    return runOf(path, undefined, met.sort((a, b) => a.steps.length - b.steps.length)[0].steps);
  }

  const exploration = explore(subject.system, meter, (part) => {
    for (const check of open()) {
      const run = counterexample(part, check);
      if (!run) continue;
      violated.add(check);
      supervisor.report({ results: [meter.result(check.check, { kind: "violated", run })], warnings: [] });
    }
    return open().length > 0;
  });
  const holding = open();
  if (holding.length === 0 || !exploration.isComplete) return;
  const { space } = exploration;
  meter.count(exploration.storedCount() + space.count(divergentStates(exploration)), true);
  const { unreached, warnings } = coverageOf(subject, exploration);
  const vacuous = holding.flatMap((check) => {
    if (check.kind !== "invariant") return [];
    const first = conditions.indexOf(check.invariant) + 1;
    const denials = space.system.invariants.slice(first, first + check.premises.length);
    return denials.some((denial) => !exploration.isReached(breachOf(exploration, denial)))
      ? vacuityWarning(check.check, check.span)
      : [];
  });
  const notes = errorNotes(exploration);
  const results = holding.map(({ check }) => meter.result(check, { kind: "holds" }, notes));
  supervisor.report({ results, warnings: [...warnings, ...vacuous], unreached });
}
