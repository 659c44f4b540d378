import type { StubbornOptions } from "../../compile/compiler";
import { withAtomicSelects } from "../../compile/simplify/selects";
import { simplify } from "../../compile/simplify/simplify";
import type { Model } from "../../ir/model";
import { Status } from "../../machine/machine";
import { type ReductionOptions, reductionObstacle } from "../../por/obstacles";
import type { ExplicitOptions } from "./options";

export interface Reduced {
  /** After the static reductions. */
  readonly model: Model;
  /** Partial-order reduction, if it is to be used. */
  readonly ample?: ReductionOptions;
  /** Why it is off, though it was wanted. */
  readonly notes: readonly string[];
}

/** Applies the reductions that are sound for what is observed. `obstacle` is the property's own objection. */
export function reduceFor(
  model: Model,
  property: ReductionOptions & { readonly obstacle?: () => string | undefined },
  { reduce = true }: ExplicitOptions,
): Reduced {
  const { observed, fair, assumesRoom } = property;
  const simplified = simplify(model, { observed, reduce });
  // Ample sets choose among processes, and a net is only one.
  if (!reduce || model.net) return { model: simplified, notes: [] };
  const obstacle = property.obstacle?.() ?? reductionObstacle(simplified, { observed, fair });
  return obstacle
    ? { model: simplified, notes: [obstacle] }
    : {
        model: fair ? simplified : withAtomicSelects(simplified, observed),
        ample: { observed, fair, assumesRoom },
        notes: [],
      };
}

/** For a safety search without a claim, which looks for these `Status` bits. */
export function stubbornFor({ net }: Model, goals: number, options: ExplicitOptions): StubbornOptions | undefined {
  if (options.reduce === false) return undefined;
  // Nothing else reduces the interleavings of a net.
  const use = options.tuning?.forcesStubbornSets ? "forced" : net ? "likely" : "tried";
  return { deadlock: (goals & Status.Deadlocked) !== 0, events: !net, use };
}
