import { type Observed, REFINEMENT_CHECK, type Refinement, translationOf } from "../../ir/refinement";
import { type Machine, Status } from "../../machine/machine";
import type { Search, SearchSettings } from "../../machine/search";
import type { Verdict, Verification, Watched } from "../result";
import type { Experience } from "./experience";
import type { ExplicitOptions } from "./options";
import { accountOf } from "./refine/account";
import { type Counterexample, createRefinementSearch } from "./refine/refinement-search";
import { RestartingSearch, withOwnMisses } from "./refine/restart";
import { sideOf, specificationCompiler } from "./refine/sides";
import { resultOf, verdictWithoutFinding } from "./results";
import { type Outcome, runJob } from "./session";
import { compilerOptionsOf } from "./settings";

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
  const compiler = specificationCompiler(refinement, reduce, { ...compilerOptionsOf(options), fair });
  const translate = translationOf(observed);

  function search(implementation: Machine, settings: SearchSettings): Search<Counterexample> {
    const start = (): Search<Counterexample> => {
      const specification = withOwnMisses(compiler.compile().machine);
      return createRefinementSearch({ implementation, specification, translate }, fairness, settings);
    };
    return new RestartingSearch(start, (miss) => compiler.learn(miss));
  }

  return runJob(
    {
      checks: [REFINEMENT_CHECK],
      compiler: experience.compilerFor(concrete, options, { fair }),
      search,
      conclude: (outcome) => ({
        results: [resultOf(REFINEMENT_CHECK, verdictOf(outcome, observed), outcome, [])],
        warnings: experience.warnings,
      }),
    },
    options,
  );
}

function verdictOf(outcome: Outcome<Counterexample>, observed: readonly Observed[]): Verdict {
  const found = outcome.findings.get(Status.ClaimEnded);
  if (!found) return verdictWithoutFinding(outcome);
  const run = outcome.compiled.explainer().run(found.path);
  const summary = accountOf(found.departure, observed, run.cycleStart === run.choices.length);
  return { kind: "violated", run, account: { summary, watched: observed.flatMap(watchedOf) } };
}

export function watchedOf({ label, implementation, renumbered, valueNames }: Observed): Watched[] {
  if (label === undefined) return [];
  const names = new Map(valueNames);
  for (const [own, value] of renumbered) names.set(own, valueNames.get(value) ?? String(value));
  return [{ text: label, expression: implementation, valueNames: names }];
}
