import { isTooRoomy } from "../../compile/shape/room";
import { Explainer } from "../../compile/stepper/explain";
import { type Observed, REFINEMENT_CHECK, type Refinement, translationOf } from "../../ir/refinement";
import { type Machine, Status } from "../../machine/machine";
import { createMachine } from "../../machine/runtime";
import type { Search, SearchSettings } from "../../machine/search";
import type { Verdict, Verification, Watched } from "../result";
import { Compiler } from "./compilation/compiler";
import type { Experience } from "./compilation/experience";
import type { ExplicitOptions } from "./options";
import { accountOf } from "./refine/account";
import { type Counterexample, createRefinementSearch } from "./refine/refinement-search";
import { RestartingSearch, withOwnMisses } from "./refine/restart";
import { SpecificationCompiler, sideOf } from "./refine/sides";
import { blockedRunWarnings, resultOf, verdictWithoutFinding } from "./results";
import { type Outcome, runJob } from "./session";

/** Checks that the specification allows every behaviour of the model. */
export function checkRefinement(
  experience: Experience,
  refinement: Refinement,
  options: ExplicitOptions,
): Promise<Verification> {
  const { observed } = refinement;
  const { fairness = "none", reduce = true } = options;
  const fair = fairness !== "none";
  const concrete = sideOf(
    experience.model,
    observed.map(({ implementation }) => implementation),
    reduce,
  );
  const compiler = new SpecificationCompiler(refinement, reduce, fair);
  const { learner } = compiler;
  const translate = translationOf(observed);

  function search(implementation: Machine, settings: SearchSettings): Search<Counterexample> {
    let workWords = 0;
    const start = (): Search<Counterexample> => {
      const code = compiler.compile();
      options.onCode?.(code.source);
      workWords = code.workWords;
      const specification = withOwnMisses(createMachine(code, settings.deadline));
      return createRefinementSearch({ implementation, specification, translate }, fairness, settings);
    };
    return new RestartingSearch(start, (miss) => {
      learner.learn(miss);
      return !isTooRoomy(learner.room, workWords, settings.maxBytes);
    });
  }

  return runJob(
    {
      checks: [REFINEMENT_CHECK],
      source: new Compiler({ model: concrete.model, machine: { probes: concrete.probes, fair } }, experience, options),
      search,
      conclude: (outcome) => ({
        results: [resultOf(REFINEMENT_CHECK, verdictOf(outcome, observed), outcome, [])],
        warnings: blockedRunWarnings(outcome),
      }),
    },
    options,
  );
}

function verdictOf(outcome: Outcome<Counterexample>, observed: readonly Observed[]): Verdict {
  const found = outcome.findings.get(Status.ClaimEnded);
  if (!found) return verdictWithoutFinding(outcome);
  const run = new Explainer(outcome.context, outcome.machine).run(found.path);
  const summary = accountOf(found.departure, observed, run.cycleStart === run.choices.length);
  return { kind: "violated", run, account: { summary, watched: observed.flatMap(watchedOf) } };
}

export function watchedOf({ label, implementation, renumbered, valueNames }: Observed): Watched[] {
  if (label === undefined) return [];
  const names = new Map(valueNames);
  for (const [own, value] of renumbered) names.set(own, valueNames.get(value) ?? String(value));
  return [{ text: label, expression: implementation, valueNames: names }];
}
