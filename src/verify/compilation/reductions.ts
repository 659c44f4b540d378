import type { Model } from "../../ir/model";
import { type ReductionOptions, reductionObstacle } from "../../por/obstacles";
import { simplify } from "../../simplify/simplify";
import type { VerifyOptions } from "../options";

export interface Reduced {
  /** After the static reductions. */
  readonly model: Model;
  /** Partial-order reduction, if it is to be used. */
  readonly ample?: ReductionOptions;
}

/** What a property needs a reduction to keep. */
export interface Demands extends ReductionOptions {
  /** Its own objection to partial-order reduction. */
  readonly obstacle?: () => string | undefined;
}

/** Why partial-order reduction is off, though it is wanted. */
export function obstacleTo(model: Model, demands: Demands, { reduce = true }: VerifyOptions): string | undefined {
  return reduce ? (demands.obstacle?.() ?? reductionObstacle(model, demands)) : undefined;
}

/** Applies the reductions that are sound for what is observed. */
export function reduceFor(model: Model, demands: Demands, options: VerifyOptions): Reduced {
  const { observed, fair } = demands;
  const { reduce = true } = options;
  const isAmple = reduce && !obstacleTo(model, demands, options);
  return { model: simplify(model, { observed, reduce }), ample: isAmple ? { observed, fair } : undefined };
}
