/** Hands a net's questions to the engines, and brings their answers back to the original net. */

import type { CheckResult, Verdict, Verification } from "../engines/result";
import type { Atom, Model, Property } from "../ir/model";
import { type Net, negation } from "../ir/net";
import { labelsOf, netAtom, netOf } from "../ir/net-model";
import type { VerifyOptions } from "../verify/options";
import { verifyModel } from "../verify/verify";
import { placeBounds } from "./bounds";
import { narrow, reducedLabels } from "./narrow";
import { type Goal, goalOf, goalVerdict, type Question, questionOf, transitionsOf } from "./questions";
import { originalVerdict, type Reduction, unreduced } from "./reduce";
import { StateEquation } from "./state-equation";

export interface EngineJob {
  readonly model: Model;
  readonly net: Net;
  /** Of the original places. */
  readonly bounds: readonly number[];
  readonly reduction: Reduction;
  readonly questions: readonly Question[];
  /** Whether to ask for `bounded` too. The reduction must then be none. */
  readonly asksBounded: boolean;
}

const OVERFLOW = "assertions";

function asInvariant(question: Question, goal: Goal): Question {
  const atoms = [{ condition: negation(goal.condition), text: question.text }];
  return { ...question, kind: "ltl", atoms, formula: { kind: "always", operand: { kind: "atom", index: 0 } } };
}

export async function askEngines(job: EngineJob, options: VerifyOptions): Promise<Verification> {
  const { model, net, questions, reduction, asksBounded } = job;
  const { places, sequences } = reduction;
  // Invariants share one search, which ends early. But CTL has all the states anyway, if there is an end to them.
  const labelsAll = job.bounds.every(Number.isFinite) && questions.some((one) => one.kind === "ctl" && !goalOf(one));
  const sharedGoal = (question: Question): Goal | undefined =>
    question.kind === "ctl" && !labelsAll ? goalOf(question) : undefined;
  const formulas = questions.flatMap((question) => {
    const goal = sharedGoal(question);
    return question.check === "deadlock" ? [] : goal ? asInvariant(question, goal) : question;
  });
  const originals = new Set(formulas.flatMap(({ atoms }) => atoms.map(({ condition }) => condition)));
  const conditions = [...originals].map((condition) => reduction.condition(condition));
  const labels = reducedLabels(
    labelsOf(model),
    places,
    sequences.map(([first]) => first),
  );
  const narrowed = narrow(
    reduction.net,
    places.map((place) => job.bounds[place]),
    labels,
    conditions,
  );
  if (narrowed.mayOverflow && reduction.plainer) return askEngines({ ...job, reduction: reduction.plainer }, options);
  const { span } = model.processTypes[0];
  const shared = new Map(
    [...originals].map((one, index) => [one, netAtom(narrowed.model, narrowed.condition(conditions[index]), "", span)]),
  );
  const properties = formulas.map((question): Property => {
    const atoms = question.atoms.map(({ condition, text }) => ({
      ...(shared.get(condition) as Atom),
      text,
      span: question.span,
    }));
    return { ...question, atoms };
  });
  const byName = new Map(questions.map((question) => [question.check, question]));
  const watchesOverflow = narrowed.mayOverflow || asksBounded;

  function verdictOn(question: Question, verdict: Verdict): Verdict {
    if (verdict.kind === "inconclusive") return verdict;
    const goal = sharedGoal(question);
    const own = goal ? goalVerdict(question, goal, verdict.kind === "violated" ? verdict.run : undefined) : verdict;
    return originalVerdict(net, reduction, question.check, own);
  }

  /** A run stands by itself. What rests on all of the states needs them to have fitted. */
  const standsAlone = ({ check, verdict }: CheckResult): boolean => {
    const formula = formulas.find((one) => one.check === check);
    if (verdict.kind !== "violated" || formula?.kind !== "ltl")
      return verdict.kind === "violated" && check === "deadlock";
    return goalOf(formula) !== undefined || !narrowed.isStuckAfter(transitionsOf(verdict.run));
  };
  const open = new Set(byName.keys());
  const done = new AbortController();
  const found = await verifyModel(
    { ...narrowed.model, properties },
    {
      ...options,
      checks: [...byName.keys(), ...(watchesOverflow ? [OVERFLOW] : [])],
      signal: AbortSignal.any([done.signal, ...(options.signal ? [options.signal] : [])]),
      // A run to a goal that is wanted is no violation. Random runs want none.
      failFast: options.randomRuns !== undefined,
      onProgress: (progress) =>
        options.onProgress?.({
          ...progress,
          checks: progress.checks.map((name) => (name === OVERFLOW ? "bounded" : name)),
        }),
      onViolation(result) {
        const question = byName.get(result.check);
        if (!question || (narrowed.mayOverflow && !standsAlone(result))) return;
        options.onViolation?.({ ...result, verdict: verdictOn(question, result.verdict) });
        if (open.delete(result.check) && open.size === 0 && watchesOverflow && !asksBounded) done.abort();
      },
    },
  );
  const overflow = found.results.find(({ check }) => check === OVERFLOW);
  const fit: Verdict =
    overflow?.verdict.kind === "violated"
      ? { kind: "inconclusive", reason: "too-many-tokens" }
      : (overflow?.verdict ?? { kind: "holds" });
  const results = found.results.flatMap((result): CheckResult[] => {
    const question = byName.get(result.check);
    if (!question) return asksBounded ? [{ ...result, check: "bounded", verdict: fit }] : [];
    const isValid =
      fit.kind === "holds" || !narrowed.mayOverflow || standsAlone(result) || result.verdict.kind === "inconclusive";
    return [
      {
        ...result,
        ...(isValid ? { verdict: verdictOn(question, result.verdict) } : { verdict: fit, exactStates: undefined }),
      },
    ];
  });
  return { results, warnings: fit.kind === "holds" ? found.warnings : [] };
}

/** For random runs, which the engines make on the whole net. */
export function runNet(model: Model, options: VerifyOptions): Promise<Verification> {
  const net = netOf(model);
  const questions = (options.checks ?? []).map((check) => questionOf(model, net, check));
  const bounds = placeBounds(net, new StateEquation(net));
  return askEngines({ model, net, bounds, questions, reduction: unreduced(net), asksBounded: false }, options);
}
