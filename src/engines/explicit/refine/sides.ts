import { generate } from "../../../compile/codegen/generate";
import { ShapeLearner } from "../../../compile/shape/learner";
import { simplify } from "../../../compile/simplify/simplify";
import type { Expression } from "../../../ir/expression";
import { buildSystem } from "../../../ir/instance";
import type { Model } from "../../../ir/model";
import type { Refinement } from "../../../ir/refinement";
import type { MachineCode } from "../../../machine/machine";

/** One of the two models, with only the reductions that keep every step, and what is observed of it. */
export interface Side {
  readonly model: Model;
  readonly probes: readonly Expression[];
}

export function sideOf(model: Model, probes: readonly Expression[], reduce: boolean): Side {
  return { probes, model: simplify(model, { observed: probes, reduce }) };
}

/** Compiles the specification for the layout that its learner has come to. */
export class SpecificationCompiler {
  readonly learner: ShapeLearner;
  private readonly side: Side;

  constructor(
    { specification, observed }: Refinement,
    reduce: boolean,
    private readonly fair: boolean,
  ) {
    this.side = sideOf(
      specification,
      observed.map((value) => value.specification),
      reduce,
    );
    this.learner = new ShapeLearner(this.side.model);
  }

  compile(): MachineCode {
    const { model, probes } = this.side;
    return generate(buildSystem(model, this.learner.shape()), { mode: "search", probes, fair: this.fair }).code;
  }
}
