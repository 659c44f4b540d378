import { generate } from "../codegen/generate";
import type { Expression } from "../ir/expression";
import type { Model } from "../ir/model";
import { type Machine, Status } from "../machine/machine";
import { createMachine } from "../machine/runtime";
import type { Search, SearchSettings } from "../machine/search";
import { accountOf } from "../refine/account";
import type { Translation } from "../refine/product";
import { type Observed, REFINEMENT_CHECK, type Refinement } from "../refine/refinement";
import { type Counterexample, RefinementSearch } from "../refine/refinement-search";
import { RestartingSearch, SpecificationOutgrown, withOwnMisses } from "../refine/restart";
import { ShapeLearner } from "../shape/learner";
import { buildSystem } from "../shape/system";
import { simplify } from "../simplify/simplify";
import { Explainer } from "../stepper/explain";
import type { Verdict, Verification, VerifyOptions, Watched } from "./options";
import { blockedRunWarnings, resultOf, verdictWithoutFinding } from "./results";
import { isTooRoomy, type Outcome, runJob } from "./session";

/** Checks that the specification allows every behaviour of the model. */
export function checkRefinement(model: Model, refinement: Refinement, options: VerifyOptions): Promise<Verification> {
  const { observed } = refinement;
  const { fairness = "none", reduce = true } = options;
  const fair = fairness !== "none";
  const prepare = (own: Model, side: "implementation" | "specification"): { model: Model; probes: Expression[] } => {
    const probes = observed.map((value) => value[side]);
    return { probes, model: simplify({ ...own, eventMonitor: undefined }, { observed: probes, reduce }) };
  };
  const concrete = prepare(model, "implementation");
  const abstract = prepare(refinement.specification, "specification");
  const learner = new ShapeLearner(abstract.model);
  const translate = translationOf(observed);

  function search(implementation: Machine, settings: SearchSettings): Search<Counterexample> {
    let workWords = 0;
    const keepAlive = (): void => {
      // Starting again hands control to the caller, who watches the clock.
      if (Date.now() > settings.deadline) throw new SpecificationOutgrown({ kind: "loopStates" });
    };
    const start = (): Search<Counterexample> => {
      const system = buildSystem(abstract.model, learner.shape());
      const { code } = generate(system, { mode: "search", probes: abstract.probes, fair });
      options.onCode?.(code.source);
      workWords = code.workWords;
      const specification = withOwnMisses(createMachine(code, settings.deadline));
      return new RefinementSearch({ implementation, specification, translate }, fairness, settings, keepAlive);
    };
    return new RestartingSearch(start, (miss) => {
      learner.learn(miss);
      return !isTooRoomy(learner.room, workWords, settings.maxBytes);
    });
  }

  return runJob(
    {
      checks: [REFINEMENT_CHECK],
      model: concrete.model,
      machine: { probes: concrete.probes, fair },
      search,
      conclude: (outcome) => ({
        results: [resultOf(REFINEMENT_CHECK, verdictOf(outcome, observed), outcome, [])],
        warnings: blockedRunWarnings(outcome),
      }),
    },
    options,
  );
}

function translationOf(observed: readonly Observed[]): Translation {
  const named = [...observed.keys()].filter((index) => observed[index].renumbered.size > 0);
  return (values) => {
    for (const index of named) values[index] = observed[index].renumbered.get(values[index]) ?? values[index];
  };
}

function verdictOf(outcome: Outcome<Counterexample>, observed: readonly Observed[]): Verdict {
  const found = outcome.findings.get(Status.ClaimEnded);
  if (!found) return verdictWithoutFinding(outcome);
  const run = new Explainer(outcome.context).run(found.path);
  const summary = accountOf(found.departure, observed, run.cycleStart === run.choices.length);
  return { kind: "violated", run, account: { summary, watched: observed.flatMap(watchedOf) } };
}

function watchedOf({ label, implementation, renumbered, valueNames }: Observed): Watched[] {
  if (label === undefined) return [];
  const names = new Map(valueNames);
  for (const [own, value] of renumbered) names.set(own, valueNames.get(value) ?? String(value));
  return [{ text: label, expression: implementation, valueNames: names }];
}
