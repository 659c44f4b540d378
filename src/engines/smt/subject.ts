/** All that the engine knows of the model's language, besides `selects.ts` and `wording.ts`. */

import type { Instances } from "../../compile/lower/instances";
import { instancesFor, ModelLowering } from "../../compile/lower/model-lowering";
import { simplify } from "../../compile/simplify/simplify";
import type { Choice, Run } from "../../compile/stepper/types";
import type { Expression } from "../../ir/expression";
import { type FlatStep, Unsupported } from "../../system/flat/flat-system";
import { Flattener } from "../../system/flat/flattener";
import type { Problem } from "../engine";
import { choicesOf } from "../flat-runs";
import { type OpenSystem, opened, type Visit } from "./open-system";
import { INPUT_COUNT, type OpenModel, withInputs } from "./selects";

export class Subject {
  readonly instances: Instances;
  readonly flattener: Flattener;
  private readonly additions: OpenModel["additions"];
  private readonly firstInput: number;

  constructor({ model, reduce }: Problem, invariants: readonly Expression[]) {
    const open = withInputs(simplify(model, { observed: invariants, reduce }), invariants);
    const instances = instancesFor(open.model, { invariants });
    const inputs = instances.variableOf(instances.bare.globals.cells.get(open.inputs));
    if (!inputs) throw new Error("the inputs have no variable");
    [this.instances, this.additions, this.firstInput] = [instances, open.additions, inputs.firstSlot];
    this.flattener = new Flattener(new ModelLowering(instances, { invariants }).system());
  }

  system(): OpenSystem {
    const flat = this.flattener.flatten();
    for (const { steps } of [...flat.commands, ...flat.faults]) {
      const kinds = steps.map(({ transition }) => this.additions.get(transition)?.kind);
      // A cut between the two would give the test and the count different inputs.
      const isTorn = kinds.some((kind, at) => kind === "count" && kinds[at - 1] !== "test");
      if (isTorn || kinds.filter((kind) => kind === "test").length > INPUT_COUNT) {
        throw new Unsupported("a very long atomic sequence with wide selects");
      }
    }
    return opened(flat, (slot) => slot >= this.firstInput && slot < this.firstInput + INPUT_COUNT);
  }

  /** The statements of the path, and then the further ones, which are taken in its last state. */
  runOf(path: readonly Visit[], further: readonly FlatStep[]): Run {
    const choices = path.flatMap(({ state, command }) => {
      let input = this.firstInput;
      return choicesOf(command?.steps ?? further).flatMap((choice): Choice | Choice[] => {
        const addition = this.additions.get(choice.transition);
        if (!addition) return choice;
        if (addition.kind === "shift") return [];
        const original = { pid: choice.pid, transition: addition.transition };
        return addition.kind === "test" ? original : { ...original, upTo: state[input++] };
      });
    });
    return { choices };
  }
}
