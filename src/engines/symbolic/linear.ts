import { findComponents } from "../../base/components";
import type { Run } from "../../compile/stepper/types";
import type { Expression } from "../../ir/expression";
import { likelyPidCount, obligationsBelow } from "../../ir/fair-steps";
import type { ProcessType } from "../../ir/model";
import type { LtlCheck, NeverCheck } from "../check";
import { assumingClaimFor, not } from "../claims";
import type { Problem, Supervisor } from "../engine";
import { type Verdict, vacuityWarning } from "../result";
import { type Automaton, claimAutomaton, formulaAutomaton } from "./automaton";
import { EMPTY } from "./diagrams/forest";
import { FairCycles, type Obligation } from "./fair-cycles";
import { breachOf, coverageOf, errorNotes } from "./findings";
import { Meter } from "./meter";
import { pathFrom, runOf } from "./paths";
import { type Edge, Product } from "./product";
import { explore } from "./reachability";
import { assumedObligations, obligationsOf, type Structure, structureOf } from "./structure";
import { subjectOf } from "./subject";
import { byTurns } from "./turns";

/** A run that meets the obligations and that the automaton accepts. */
function acceptedRun(
  structure: Structure,
  { locations }: Automaton,
  stutters: boolean,
  obligations: readonly Obligation[],
): Run | undefined {
  const { space, states, stored, inner, stopped } = structure;
  const { forest } = space;
  if (locations[0].hasEnded) return { choices: [] };
  // The claim does not see inner states.
  const edges = locations.flatMap((location, from): Edge[] => {
    const seen = new Map([...location.edges].map(([to, condition]) => [to, space.where(condition, stored)]));
    seen.set(from, forest.union(inner, seen.get(from) ?? EMPTY));
    return [...seen].flatMap(([to, set]) => (set === EMPTY ? [] : { from, to, set }));
  });
  const product = new Product(space, locations.length, edges);
  const moves = { ...structure.moves, repeated: stutters ? stopped : EMPTY };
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

function guardsOf({ transitions }: ProcessType): Expression[] {
  return transitions.flatMap(({ action }) => (action.kind === "guard" ? action.condition : []));
}

/**
 * Decides formulas of LTL on one set of reachable states, with their automata's guards as labels. A never claim can
 * have variables, so it is lowered with the model, and must come alone.
 */
export function checkLinear(
  problem: Problem,
  checks: readonly LtlCheck[] | readonly [NeverCheck],
  supervisor: Supervisor,
  pidCount = likelyPidCount(problem.model),
): void {
  const { model, fairness } = problem;
  const plans = checks.flatMap((check) => {
    const planned = assumingClaimFor(model, check);
    if ("verdict" in planned) {
      supervisor.report({ results: [planned], warnings: [] });
      return [];
    }
    const { body, assumptions } = planned;
    const [guards, premises] = check.kind === "ltl" ? [guardsOf(body), check.premises] : [[], []];
    return { check, body, assumed: assumptions.flat(), guards, premises };
  });
  if (plans.length === 0) return;
  const subject = subjectOf(problem, {
    claim: checks[0].kind === "never" ? { body: checks[0].claim, stutter: true } : undefined,
    invariants: plans.flatMap(({ premises }) => premises.map(not)),
    labels: plans.flatMap(({ assumed, guards }) => [...assumed, ...guards]),
    obligations: obligationsBelow(model, pidCount),
  });
  const names = plans.map(({ check }) => check.check);
  const meter = new Meter(supervisor, names);
  const exploration = explore(subject.system, meter, () => names.some((name) => supervisor.isWanted(name)));
  if (!exploration.isComplete) return;
  const { space, reached } = exploration;
  const { system } = space;
  const met = subject.pidCount?.() ?? 0;
  if (model.fairSteps && met > pidCount) {
    checkLinear(problem, checks, supervisor, met);
    return;
  }
  const structure = structureOf(exploration);
  meter.count(exploration.storedCount(), true);
  const [labels, invariants] = [[...system.labels], [...system.invariants]];
  const observed = plans.map((plan) => ({
    ...plan,
    assumed: labels.splice(0, plan.assumed.length),
    guards: labels.splice(0, plan.guards.length),
    denials: invariants.splice(0, plan.premises.length),
  }));
  // The labels that are left are those of the fair steps.
  const common = [...obligationsOf(structure, fairness), ...assumedObligations(structure, labels, true)];
  const [{ warnings }, notes] = [coverageOf(subject, exploration), errorNotes(exploration)];

  function decide({ check, body, assumed, guards, denials }: (typeof observed)[number]): void {
    if (!supervisor.isWanted(check.check)) return;
    const { claim } = subject.system;
    const run =
      reached === EMPTY
        ? undefined
        : acceptedRun(
            structure,
            claim ? claimAutomaton(system, claim) : formulaAutomaton(system.terms, body, guards),
            check.kind === "never" || check.stutter,
            [...common, ...assumedObligations(structure, assumed, false)],
          );
    const isVacuous = !run && denials.some((denial) => !exploration.isReached(breachOf(exploration, denial)));
    const verdict: Verdict = run ? { kind: "violated", run } : { kind: "holds" };
    supervisor.report({
      results: [meter.result(check.check, verdict, run ? [] : notes)],
      warnings: isVacuous ? [...warnings, vacuityWarning(check.check, check.span)] : warnings,
    });
  }
  byTurns(
    space,
    observed.map((plan) => () => decide(plan)),
  );
}
