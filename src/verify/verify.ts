import type { Problem } from "../engines/engine";
import { explicitEngine } from "../engines/explicit/engine";
import { unsearched, type Verification } from "../engines/result";
import type { Model } from "../ir/model";
import { REFINEMENT_CHECK } from "../ir/refinement";
import { checkNames, planCheck } from "./checks";
import { limitsOf, type VerifyOptions } from "./options";
import { Portfolio } from "./portfolio";
import { RIVALS } from "./rivals";
import { Scoreboard } from "./scoreboard";

export { checkNames, possibleCheckNames } from "./checks";

const WITHOUT_FAIR_STEPS = "Fair steps apply to LTL, never claims and cycle checks, but not to CTL or refinement.";

/** Gives each check its own verdict. */
export async function verifyModel(model: Model, options: VerifyOptions = {}): Promise<Verification> {
  const { refinement, fairness = "none", reduce = true, engine = "explicit", rivals = RIVALS } = options;
  const names = new Set(options.checks ?? [...checkNames(model), ...(refinement ? [REFINEMENT_CHECK] : [])]);
  const checks = [...names].map((name) => planCheck(model, name, refinement));
  const problem: Problem = { model, checks, fairness, reduce };
  const limits = limitsOf(options);
  const board = new Scoreboard(problem, options, limits);
  // No engine may be left to ignore fair steps where they change the meaning.
  const refused = checks.filter(({ kind }) => model.fairSteps && (kind === "ctl" || kind === "refinement"));
  const results = refused.map(({ check }) => unsearched(check, "unsupported", [WITHOUT_FAIR_STEPS]));
  if (results.length > 0) board.report(engine === "auto" ? "explicit" : engine, { results, warnings: [] });
  const portfolio = new Portfolio(
    { ...problem, checks: checks.filter((check) => !refused.includes(check)) },
    board,
    limits,
    options,
  );
  const named = rivals.find(({ name }) => name === engine);
  // A lossy store or a shard asks for one particular search.
  const isOpenToAll = engine === "auto" && (options.store ?? "exact") === "exact" && !options.shard;
  await (named ? portfolio.runAlone(named) : portfolio.race(explicitEngine(options), isOpenToAll ? rivals : []));
  return board.verification;
}
