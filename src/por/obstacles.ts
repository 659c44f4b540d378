import { hasRendezvous } from "../ir/control-flow";
import { type Expression, isLast, isTimeout } from "../ir/expression";
import type { Model } from "../ir/model";
import { someExpression, systemExpressions } from "../ir/traverse";

export interface ReductionOptions {
  /** What the properties evaluate in stored states. */
  readonly observed: readonly Expression[];
  readonly fair: boolean;
  /** Only the runs need be kept that a model would have if pids and channel numbers never ran out. */
  readonly assumesRoom?: boolean;
}

function findObstacle(model: Model, { observed, fair }: ReductionOptions): string | undefined {
  if (model.usesPriorities) return "with priorities, any step can decide which process may move next.";
  const system = systemExpressions(model);
  const all = [...system, ...observed];
  const uses = (expressions: readonly Expression[], test: (part: Expression) => boolean): boolean =>
    expressions.some((expression) => someExpression(expression, test));
  if (uses(all, isLast)) return "every step can change _last.";
  if (uses(all, (part) => part.kind === "processQuery" && part.query === "enabled")) {
    if (uses(system, isTimeout)) return "with timeout, any step can change what enabled gives.";
    if (hasRendezvous(model))
      return "with a rendezvous, a receiver's steps can change what enabled gives for a sender.";
  }
  if (uses(observed, isTimeout)) return "the property reads timeout, which any step can change.";
  if (fair && uses(system, isTimeout)) return "under fairness, any step can enable a process that waits for timeout.";
  return undefined;
}

/** A sentence that says why partial-order reduction would be unsound here, if it would. */
export function reductionObstacle(model: Model, options: ReductionOptions): string | undefined {
  const obstacle = findObstacle(model, options);
  return obstacle && `Partial-order reduction is off: ${obstacle}`;
}
