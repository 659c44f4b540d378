/** All that the engine knows of the model's language. */

import { censusOf } from "../../compile/lower/census";
import { instancesFor, labelsOf, ModelLowering, type Purpose } from "../../compile/lower/model-lowering";
import { simplify } from "../../compile/simplify/simplify";
import { processExpressions } from "../../ir/traverse";
import type { Census, Survey } from "../../system/census";
import type { TransitionSystem } from "../../system/system";
import type { Problem } from "../engine";
import { eventWarnings } from "../events";
import type { Verification } from "../result";

export interface Subject {
  readonly system: TransitionSystem;
  /** What is worth saying about the events that happen and those that do not. */
  coverage(happens: (event: number) => boolean): Pick<Verification, "unreached" | "warnings">;
  /** How many pids have been met. */
  pidCount?(): number;
  census?(survey: Survey): Census;
}

export function subjectOf({ model, reduce }: Problem, purpose: Purpose): Subject {
  const { claim, invariants = [] } = purpose;
  const observed = [...invariants, ...labelsOf(purpose), ...(claim ? processExpressions(claim.body) : [])];
  const simplified = simplify(model, { observed, reduce });
  const lowering = new ModelLowering(instancesFor(simplified, purpose), purpose);
  const coverage: Subject["coverage"] = (happens) => {
    const unreached = simplified.processTypes.flatMap(({ name, transitions }, type) =>
      transitions.flatMap((transition) => {
        const { span, text, action } = transition;
        return action.kind === "exit" || happens(lowering.events.numberOf(type, transition, "ran"))
          ? []
          : { process: name, span, text };
      }),
    );
    return { unreached, warnings: eventWarnings(model, happens) };
  };
  return {
    system: lowering.system(),
    coverage,
    pidCount: () => lowering.instances.pidCount,
    census: (survey) => censusOf(lowering.instances, survey),
  };
}
