import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { didYouMean } from "../base/suggest";
import { CENSUS_CHECK } from "../engines/check";
import type { Model } from "../ir/model";
import type { Refinement } from "../ir/refinement";
import { isNet } from "../pnml/load";
import { loadRefinement, type RefinementLoad } from "../promela/refinement/load";
import { checkNames, possibleCheckNames } from "../verify/checks";
import { withFairSteps } from "./fair-steps";
import { type Files, loadModelSource, type ModelSource, readModel } from "./model-source";
import type { VerifyOptions } from "./options";

/** A model with the checks that are asked of it. */
export interface Subject {
  readonly kind: "loaded";
  readonly model: Model;
  readonly refinement?: Refinement;
  readonly checks: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

export interface Refusal {
  readonly kind: "refused";
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

export interface SubjectOptions extends VerifyOptions {
  /** Take a census of the states, in the place of any check. */
  readonly isCensus?: boolean;
}

const WITHOUT_LABELS = {
  progress: "the model has no progress label, so every cycle violates 'progress'",
  acceptance: "the model has no accept label, so 'acceptance' holds vacuously",
};

export function loadSubject(files: Files, source: ModelSource, options: SubjectOptions): Subject | Refusal {
  const loaded = load(files, source, options);
  if (loaded.kind === "refused") return loaded;
  const { refinement, requested } = loaded;
  const warnings = [...(loaded.unusedDefines?.values() ?? []), ...loaded.warnings];
  const model = withFairSteps(loaded.model, options);
  if (Array.isArray(model)) return { kind: "refused", errors: model, warnings };
  if (options.isCensus) return { kind: "loaded", model, checks: [CENSUS_CHECK], warnings };
  if (model.net && (options.fairness ?? "none") !== "none")
    return refusal(
      model.files[0].path,
      "--fair is about processes, and a net has none; put the assumption into an LTL formula",
    );
  const known = [...new Set([...possibleCheckNames(model), ...requested])];
  const asked = [...new Set([...(options.checks ?? []), ...requested])];
  const errors = asked
    .filter((check) => !known.includes(check))
    .map((check) => {
      const hint = known.includes(`ltl:${check}`) ? `; did you mean 'ltl:${check}'?` : didYouMean(check, known);
      return unplacedDiagnostic(model.files[0].path, `there is no check '${check}' among ${known.join(", ")}${hint}`);
    });
  if (errors.length > 0) return { kind: "refused", errors, warnings };
  for (const [check, message] of Object.entries(WITHOUT_LABELS)) {
    if (asked.includes(check) && !checkNames(model).includes(check))
      warnings.push(unplacedDiagnostic(model.files[0].path, message));
  }
  return { kind: "loaded", model, refinement, checks: asked.length > 0 ? asked : checkNames(model), warnings };
}

function refusal(path: string, message: string): RefinementLoad & Refusal {
  return { kind: "refused", errors: [unplacedDiagnostic(path, message)], warnings: [] };
}

/** A specification is read with the same macros as the model. */
function load(files: Files, source: ModelSource, options: VerifyOptions): RefinementLoad {
  const { defines, includeDirectories, readFile, ltl, ctl, formulas, refines, map, hide } = options;
  if (!refines) return loadModelSource(files, source, { defines, includeDirectories, readFile, ltl, ctl, formulas });
  const implementation = readModel(files, source, { defines, includeDirectories, readFile, ltl, ctl });
  const specification = readModel(files, refines, { defines, includeDirectories, readFile });
  if ("text" in implementation && "text" in specification) {
    const net = [implementation, specification].find(isNet);
    if (net || formulas)
      return refusal(
        net?.path ?? implementation.path,
        "refinement is between Promela models, and --formulas is for a Petri net",
      );
    return loadRefinement({ implementation, specification, maps: map, hide });
  }
  const errors = [implementation, specification].filter((input) => "message" in input);
  return { kind: "refused", errors, warnings: [] };
}
