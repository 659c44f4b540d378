import { findComponents } from "../../base/components";
import type { Model, ProcessType } from "../../ir/model";
import { processExpressions } from "../../ir/traverse";
import { isStutterInvariant } from "../../ltl2ba/classify";
import { MAX_INVARIANTS } from "../../machine/machine";
import { mayFailIn } from "../../por/failures";
import { isStutterInvariantClaim } from "../../por/stutter";
import type { LtlCheck, NeverCheck } from "../check";
import { assumingClaimFor, not } from "../claims";
import type { CheckResult } from "../result";
import type { ClaimCheck } from "./claim-checks";

/** A step that never ends leaves no state behind it, so a claim cannot see which labels it passes. */
const STEPS_END: ClaimCheck["proviso"] = {
  invariant: not({ kind: "system", value: "diverged" }),
  otherwise: "An atomic sequence or d_step can go on for ever, and may pass an accept label again and again.",
};

function hasAcceptOnAtomicLoop({ locations }: ProcessType): boolean {
  const successors = locations.map(({ levels }) =>
    levels.flat().flatMap(({ target, atomic }) => (atomic || locations[target].insideDStep ? target : [])),
  );
  const { componentOf } = findComponents(successors);
  return locations.some(({ accept }, at) => accept && successors[at].some((to) => componentOf[to] === componentOf[at]));
}

/** The check as a claim, with its objection to partial-order reduction. A result if the formula is too large. */
export function claimCheckOf(model: Model, planned: LtlCheck | NeverCheck): ClaimCheck | CheckResult {
  const { check, span } = planned;
  const claim = assumingClaimFor(model, planned);
  if ("verdict" in claim) return claim;
  const { body, assumptions } = claim;
  if (planned.kind === "never") {
    const obstacle = (): string | undefined =>
      isStutterInvariantClaim(model, body)
        ? undefined
        : "Partial-order reduction is off: the claim is not known to be stutter-invariant.";
    return { check, span, body, stutter: true, obstacle, observed: processExpressions(body) };
  }
  const { formula, atoms, premises, stutter } = planned;
  const seesHiddenAccepts = atoms.some((atom) => atom.kind === "system" && atom.value === "acceptParity");
  const obstacle = (): string | undefined => {
    if (!isStutterInvariant(claim.conclusion ?? formula))
      return "Partial-order reduction is off: the formula counts steps, with X or previously.";
    if (seesHiddenAccepts) return "Partial-order reduction is off: an accept label is inside an atomic sequence.";
    // A run-time error ends the claim, but only at the steps that evaluate the faulty condition.
    return atoms.some((atom) => mayFailIn(model, atom)) && !isStutterInvariantClaim(model, body)
      ? "Partial-order reduction is off: it could hide a run-time error in a condition of the formula."
      : undefined;
  };
  const invariants = premises.slice(0, MAX_INVARIANTS).map(not);
  const proviso = seesHiddenAccepts && model.processTypes.some(hasAcceptOnAtomicLoop) ? STEPS_END : undefined;
  return { check, span, body, stutter, obstacle, observed: atoms, invariants, assumptions, proviso };
}
