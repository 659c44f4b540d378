import type { Diagnostic } from "../../base/diagnostic";
import type { Purpose } from "../../compile/lower/model-lowering";
import { PromelaSource } from "../../compile/lower/promela-source";
import type { Run } from "../../compile/stepper/types";
import type { Expression } from "../../ir/expression";
import { MAX_INVARIANTS, Status } from "../../machine/machine";
import type { Path } from "../../machine/search";
import { channelsSuffice } from "../../por/ample/process-count";
import type { ReductionOptions } from "../../por/obstacles";
import { createRandomRuns } from "../../search/hunt/random-runs";
import { createSafetySearch } from "../../search/safety-search";
import type { SafetyCheck } from "../check";
import { not, readsOfLast } from "../claims";
import { type Verdict, type Verification, vacuityWarning } from "../result";
import type { Experience } from "./experience";
import { hasCounters, hintsOf } from "./hunt/targets";
import { listStates } from "./listing";
import type { ExplicitOptions } from "./options";
import { reduceFor, stubbornFor } from "./reductions";
import { resultOf, verdictWithoutFinding } from "./results";
import { type Outcome, runJob } from "./session";

function unreachedIn(experience: Experience): Verification["unreached"] {
  return experience
    .transitionsWith("ran", false)
    .filter(({ transition }) => transition.action.kind !== "exit")
    .map(({ type, transition: { span, text } }) => ({ process: type.name, span, text }));
}

export interface SafetyScope extends Pick<ReductionOptions, "assumesRoom">, Pick<Purpose, "invalidEnd"> {
  readonly maxStates?: number;
}

export interface SafetyVerification extends Verification {
  /** The search may have run out of pids or channel numbers. */
  readonly hasMetLimit: boolean;
  /** Those of the warnings that say that a premise is never true. */
  readonly vacuities: readonly Diagnostic[];
}

/** Decides the checks, of which at most `MAX_INVARIANTS` are invariants, in one pass. */
export function checkSafety(
  experience: Experience,
  checks: readonly SafetyCheck[],
  options: ExplicitOptions,
  { maxStates, assumesRoom, invalidEnd }: SafetyScope = {},
): Promise<SafetyVerification> {
  const { model } = experience;
  const invariants: Expression[] = [];
  const bitFor = (invariant: Expression): number => Status.FirstInvariant << (invariants.push(invariant) - 1);
  const goals = checks.map((check) => {
    if (check.kind === "invariant") return bitFor(check.invariant);
    return check.kind === "assertions" ? Status.Failed : Status.Deadlocked;
  });
  // A premise is watched as the invariant that it never holds, as far as there are bits to spare.
  const premises = checks.map((check) =>
    check.kind === "invariant"
      ? check.premises
          .slice(0, MAX_INVARIANTS - invariants.length)
          .map(not)
          .map(bitFor)
      : [],
  );
  const reduced = reduceFor(model, { observed: invariants, fair: false, assumesRoom }, options);

  // A violation that has been reported keeps its run, unless the search has since found a shorter one.
  const explained = new Map<number, { readonly length: number; readonly run: Run }>();
  function runTo(goal: number, { findings, compiled }: Outcome<Path>): Run | undefined {
    const path = findings.get(goal);
    if (path && path.states.length < (explained.get(goal)?.length ?? Infinity)) {
      const run = compiled.explainer().run(path, goal === Status.Failed);
      explained.set(goal, { length: path.states.length, run });
    }
    return explained.get(goal)?.run;
  }

  function conclude(outcome: Outcome<Path>): SafetyVerification {
    const vacuities: Diagnostic[] = [];
    const results = checks.map((check, index) => {
      const run = runTo(goals[index], outcome);
      const verdict: Verdict = run ? { kind: "violated", run } : verdictWithoutFinding(outcome);
      const vacuous = premises[index].some((bit) => (outcome.statistics.statusSeen & bit) === 0);
      if (check.kind === "invariant" && verdict.kind === "holds" && vacuous)
        vacuities.push(vacuityWarning(check.check, check.span));
      return resultOf(check.check, verdict, outcome, reduced.notes, goals[index]);
    });
    const exhausted = results.some(({ verdict }) => verdict.kind === "holds");
    const unreached = exhausted && !model.net ? unreachedIn(experience) : undefined;
    const hasMetLimit =
      experience.transitionsWith("blocked", true).length > 0 ||
      ((outcome.statistics.statusSeen & Status.RunTimeError) !== 0 && !channelsSuffice(model));
    return { results, warnings: [...experience.warnings, ...vacuities], unreached, hasMetLimit, vacuities };
  }

  const isPremise = (index: number): boolean => !goals.includes(Status.FirstInvariant << index);
  const allGoals = goals.reduce((all, goal) => all | goal, 0);
  const labels = options.reduce === false ? readsOfLast(model) : [];
  const source = new PromelaSource(reduced.model, { invariants, labels, invalidEnd }, reduced.ample);
  const { randomRuns, listing } = options;
  // Where the invariants need several passes, each makes the same runs.
  if (randomRuns) Object.assign(randomRuns.tally, { runs: 0, steps: 0, cutOff: 0 });
  const stubborn = randomRuns ? undefined : stubbornFor(model, allGoals, options);
  return runJob(
    {
      checks: checks.map(({ check }) => check),
      compiler: experience.compilerFor(source, options, { stubborn }),
      symmetry: experience.symmetryFor(
        source,
        { observed: invariants, ignoresStuttering: () => true, isPremise },
        options,
      ),
      search(machine, settings, compiled) {
        if (randomRuns) return createRandomRuns(machine, allGoals, settings, randomRuns);
        if (listing) return listStates(listing, allGoals, compiled, settings);
        const { layout } = compiled;
        return createSafetySearch(machine, allGoals, settings, {
          hints: layout && (() => hintsOf(source.system, layout)),
          hasCounters: layout && hasCounters(layout),
        });
      },
      maxStates: listing?.maxStates ?? maxStates,
      conclude,
      decided: (outcome) => conclude(outcome).results,
    },
    options,
  );
}
