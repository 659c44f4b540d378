import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { didYouMean } from "../base/suggest";
import type { Model } from "../ir/model";
import type { VerifyOptions } from "./options";

/** The model with the fair steps that the options name, or what is wrong with those. */
export function withFairSteps(
  model: Model,
  { fairSteps = [], weakFairSteps = [] }: VerifyOptions,
): Model | Diagnostic[] {
  const steps = [
    ...fairSteps.map((label) => ({ label, isStrong: true })),
    ...weakFairSteps.map((label) => ({ label, isStrong: false })),
  ];
  if (steps.length === 0) return model;
  const statements = model.processTypes.flatMap(({ labelled = [] }) => labelled);
  const errors = steps.flatMap(({ label }) => {
    const named = statements.filter((statement) => statement.label === label);
    if (named.some(({ transitions }) => transitions.length > 0)) return [];
    const known = statements.map((statement) => statement.label);
    const message =
      named.length > 0
        ? `the statement with the label '${label}' is no step of its own, as a goto or break often is not; label a skip before it`
        : `no process has a label '${label}' to be fair to${didYouMean(label, known)}`;
    return unplacedDiagnostic(model.files[0].path, message);
  });
  return errors.length > 0 ? errors : { ...model, fairSteps: steps };
}
