import type { Diagnostic } from "../base/diagnostic";
import { checkClaim, claimSetting } from "../engines/explicit/claim-checks";
import { Experience } from "../engines/explicit/compilation/experience";
import { checkCtl } from "../engines/explicit/ctl-checks";
import { checkRefinement } from "../engines/explicit/refinement-check";
import { unsearched } from "../engines/explicit/results";
import { checkSafety, type SafetyCheck } from "../engines/explicit/safety-checks";
import type { Model } from "../ir/model";
import { REFINEMENT_CHECK } from "../ir/refinement";
import { MAX_INVARIANTS } from "../machine/machine";
import { type Check, checkNames, planCheck } from "./checks";
import type { CheckResult, Verification, VerifyOptions } from "./options";

export { checkNames, possibleCheckNames } from "./checks";

function isSafety(check: Check): check is SafetyCheck {
  return check.kind === "assertions" || check.kind === "deadlock" || check.kind === "invariant";
}

/** One search for as many safety checks as fit, one for each claim, and one for all CTL formulas. */
function searchesFor(
  experience: Experience,
  checks: readonly Check[],
  options: VerifyOptions,
): (() => Promise<Verification>)[] {
  const invariants = checks.filter((check) => check.kind === "invariant");
  const passes: SafetyCheck[][] = [checks.filter(isSafety).filter(({ kind }) => kind !== "invariant")];
  invariants.forEach((invariant, index) => {
    passes[Math.floor(index / MAX_INVARIANTS)] ??= [];
    passes[Math.floor(index / MAX_INVARIANTS)].push(invariant);
  });
  const branching = checks.filter((check) => check.kind === "ctl");
  const setting = claimSetting(
    checks.filter((check) => check.kind === "claim"),
    experience,
  );
  const others = checks.flatMap((check) => {
    switch (check.kind) {
      case "claim":
        return () => checkClaim(setting, check, options);
      case "refinement":
        return () => checkRefinement(experience, check.refinement, options);
      case "too-large":
        return async () => ({ results: [unsearched(check.check, "formula-too-large", [check.reason])], warnings: [] });
      default:
        return [];
    }
  });
  return [
    ...passes.filter((pass) => pass.length > 0).map((pass) => () => checkSafety(experience, pass, options)),
    ...others,
    ...(branching.length > 0 ? [() => checkCtl(experience, branching, options)] : []),
  ];
}

/** Gives each check its own verdict. */
export async function verifyModel(model: Model, options: VerifyOptions = {}): Promise<Verification> {
  const names = [
    ...new Set(options.checks ?? [...checkNames(model), ...(options.refinement ? [REFINEMENT_CHECK] : [])]),
  ];
  const checks = names.map((name) => planCheck(model, name, options.refinement));
  const results = new Map<string, CheckResult>();
  const warnings = new Map<string, Diagnostic>();
  let unreached: Verification["unreached"];
  const experience = new Experience(model);
  for (const search of searchesFor(experience, checks, options)) {
    const verification = await search();
    for (const result of verification.results) results.set(result.check, result);
    for (const warning of verification.warnings)
      warnings.set(`${warning.file} ${warning.line} ${warning.message}`, warning);
    unreached ??= verification.unreached;
    if (options.failFast && verification.results.some(({ verdict }) => verdict.kind === "violated")) break;
  }
  return {
    results: names.map((name) => results.get(name) ?? unsearched(name, "skipped")),
    warnings: [...warnings.values()],
    unreached,
  };
}
