import type { Model } from "../../ir/model";
import { processExpressions } from "../../ir/traverse";
import { isStutterInvariant } from "../../ltl2ba/classify";
import { MAX_INVARIANTS } from "../../machine/machine";
import { mayFailIn } from "../../por/failures";
import { isStutterInvariantClaim } from "../../por/stutter";
import type { LtlCheck, NeverCheck } from "../check";
import { assumingClaimFor, not } from "../claims";
import type { CheckResult } from "../result";
import type { ClaimCheck } from "./claim-checks";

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
  const obstacle = (): string | undefined => {
    if (!isStutterInvariant(claim.conclusion ?? formula))
      return "Partial-order reduction is off: the formula counts steps, with X or previously.";
    if (atoms.some((atom) => atom.kind === "system" && atom.value === "acceptParity"))
      return "Partial-order reduction is off: an accept label is inside an atomic sequence.";
    // A run-time error ends the claim, but only at the steps that evaluate the faulty condition.
    return atoms.some((atom) => mayFailIn(model, atom)) && !isStutterInvariantClaim(model, body)
      ? "Partial-order reduction is off: it could hide a run-time error in a condition of the formula."
      : undefined;
  };
  const invariants = premises.slice(0, MAX_INVARIANTS).map(not);
  return { check, span, body, stutter, obstacle, observed: atoms, invariants, assumptions };
}
