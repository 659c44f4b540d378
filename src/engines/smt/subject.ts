/** All that the engine knows of the model's language, besides `selects.ts` and `wording.ts`. */

import type { Instances } from "../../compile/lower/instances";
import { instancesFor, ModelLowering } from "../../compile/lower/model-lowering";
import { simplify } from "../../compile/simplify/simplify";
import type { Choice, Run } from "../../compile/stepper/types";
import type { Expression } from "../../ir/expression";
import type { FlatStep } from "../../system/flat/flat-system";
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

  /** @param hasInputs False leaves each `select` to count a step at a time. */
  constructor({ model, reduce }: Problem, invariants: readonly Expression[], hasInputs: boolean) {
    const simplified = simplify(model, { observed: invariants, reduce });
    const open = hasInputs ? withInputs(simplified, invariants) : undefined;
    const instances = instancesFor(open?.model ?? simplified, { invariants });
    this.instances = instances;
    this.additions = open?.additions ?? new Map();
    this.firstInput =
      instances.variableOf(open && instances.bare.globals.cells.get(open.inputs))?.firstSlot ?? Infinity;
    this.flattener = new Flattener(new ModelLowering(instances, { invariants }).system());
  }

  /**
   * Undefined if the inputs will not do: where a long atomic sequence runs out of them or is cut between the test of one
   * and its use, or where no step that moves them comes to its end, so that they were taken for constants.
   */
  system(): OpenSystem | undefined {
    const flat = this.flattener.flatten();
    const isInput = (slot: number): boolean => slot >= this.firstInput && slot < this.firstInput + INPUT_COUNT;
    if (this.additions.size > 0 && flat.slots.filter(isInput).length < INPUT_COUNT) return undefined;
    for (const { steps } of [...flat.commands, ...flat.faults]) {
      const kinds = steps.map(({ transition }) => this.additions.get(transition)?.kind);
      const isTorn = kinds.some((kind, at) => kind === "count" && kinds[at - 1] !== "test");
      if (isTorn || kinds.filter((kind) => kind === "test").length > INPUT_COUNT) return undefined;
    }
    return opened(flat, isInput);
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
