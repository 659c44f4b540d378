import { Interrupted, within } from "../base/limits";
import { DEFAULT_MAX_BYTES, type Engine, type Problem, type Supervisor } from "../engines/engine";
import { explicitEngine } from "../engines/explicit/engine";
import { unsearched, type Verification } from "../engines/result";
import type { Model } from "../ir/model";
import { REFINEMENT_CHECK } from "../ir/refinement";
import { checkNames, planCheck } from "./checks";
import { limitsOf, type VerifyOptions } from "./options";
import { Scoreboard } from "./scoreboard";

export { checkNames, possibleCheckNames } from "./checks";

const MILLISECONDS_BETWEEN_PAUSES = 50;

/** Gives each check its own verdict. */
export async function verifyModel(model: Model, options: VerifyOptions = {}): Promise<Verification> {
  const { refinement, fairness = "none", reduce = true, maxBytes = DEFAULT_MAX_BYTES } = options;
  const names = new Set(options.checks ?? [...checkNames(model), ...(refinement ? [REFINEMENT_CHECK] : [])]);
  const checks = [...names].map((name) => planCheck(model, name, refinement));
  const problem: Problem = { model, checks, fairness, reduce };
  const limits = limitsOf(options);
  const board = new Scoreboard(problem, options, limits);
  const engine: Engine = explicitEngine(options);
  let lastPause = performance.now();
  const supervisor: Supervisor = {
    limits,
    maxBytes,
    isWanted: (check) => board.isOpen(check) || board.deciderOf(check) === engine.name,
    report: (verification) => board.report(engine.name, verification),
    progress: (searched, figures) => board.progress(engine.name, searched, figures),
    async pause() {
      if (performance.now() - lastPause < MILLISECONDS_BETWEEN_PAUSES) return;
      await new Promise((resolve) => setTimeout(resolve));
      lastPause = performance.now();
    },
  };
  try {
    await within(limits, () => engine.decide(problem, supervisor));
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    supervisor.report({ results: checks.map(({ check }) => unsearched(check, error.reason)), warnings: [] });
  }
  return board.verification;
}
