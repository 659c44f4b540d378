import { expect, test } from "vitest";
import { generate } from "../../src/compile/codegen/generate";
import { ShapeLearner } from "../../src/compile/shape/learner";
import { Explainer } from "../../src/compile/stepper/explain";
import { buildSystem } from "../../src/ir/instance";
import { Outgrown } from "../../src/machine/machine";
import { initialStates } from "../../src/machine/queries";
import { createMachine } from "../../src/machine/runtime";
import { modelOf } from "../verify/support";

test("a path is explained after its machine has outgrown the shape in the middle of a turn", () => {
  const model = modelOf(`bit x; byte n;
    active proctype P() { do :: atomic { !x; x = 1 } od }
    active proctype Q() { do :: atomic { timeout && !x; x = 1 } :: d_step { timeout && x; do :: n++ od } od }`);
  const system = buildSystem(model, { ...new ShapeLearner(model).shape(), maxLoopStates: 0 });
  const { code, context } = generate(system, { mode: "search" });
  const machine = createMachine(code, Number.POSITIVE_INFINITY);
  const [first] = initialStates(machine);
  expect(machine.expand(first, 0, 0)).toBe(1);
  const second = machine.successors.slice(0, code.words);
  expect(() => machine.expand(second, 0, 0)).toThrow(Outgrown);
  const { choices } = new Explainer(context, machine).run({ states: [first, second] });
  expect(choices.map(({ pid }) => pid)).toEqual([0, 0]);
});
