import { Compiler, type CompilerOptions } from "../../../compile/compiler";
import { PromelaSource } from "../../../compile/lower/promela-source";
import { simplify } from "../../../compile/simplify/simplify";
import type { Expression } from "../../../ir/expression";
import type { Model } from "../../../ir/model";
import type { Refinement } from "../../../ir/refinement";

/** One of the two models, with only the reductions that keep every step, and what is observed of it. */
export function sideOf(model: Model, labels: readonly Expression[], reduce: boolean): PromelaSource {
  return new PromelaSource(simplify(model, { observed: labels, reduce }), { labels });
}

export function specificationCompiler(
  { specification, observed }: Refinement,
  reduce: boolean,
  options: Omit<CompilerOptions, "marks">,
): Compiler {
  const side = sideOf(
    specification,
    observed.map((value) => value.specification),
    reduce,
  );
  return new Compiler(side, { ...options, marks: new Uint8Array(side.system.eventCount) });
}
