import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { masksOf, pack, unplacedField } from "../../src/compile/layout/packing";
import { createStepper } from "../../src/compile/stepper/stepper";
import type { StepState } from "../../src/compile/stepper/types";
import { applyBinary } from "../../src/ir/arithmetic";
import { VariableTable } from "../../src/system/variable";
import { check, modelOf } from "../verify/support";

const GENERATED = { tuning: { narrowFrom: 0 } };

describe("generated code", () => {
  it("gives no two fields the same bit", () => {
    const sizes = fc.array(fc.tuple(fc.integer({ min: 0, max: 31 }), fc.integer({ min: 1, max: 40 })), {
      maxLength: 12,
    });
    const disjoint = fc.property(sizes, (all) => {
      const type = { name: "int", bits: 32, signed: true } as const;
      const fields = all.map(([bits, count]) =>
        unplacedField(new VariableTable().declare({ name: "", type, count }), { low: 0, high: 2 ** bits - 1 }, count),
      );
      const used = new Array(
        pack(
          fields.map((field) => [[field]]),
          0,
        ),
      ).fill(0);
      for (const [word, mask] of fields.flatMap(masksOf)) {
        expect(used[word] & mask).toBe(0);
        expect(word).toBeLessThan(used.length);
        used[word] |= mask;
      }
    });
    fc.assert(disjoint, { seed: 1 });
  });

  it("computes as the IR's arithmetic does", async () => {
    const operators = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "==", "&&", "||"] as const;
    const values = [-2147483647, -7, -1, 0, 1, 5, 31, 65537, 2147483647];
    const steps = values.flatMap((a) =>
      values.map((b) => {
        const defined = operators.filter((operator) => applyBinary(operator, a, b) !== undefined);
        const tests = defined.map(
          (operator) => `((a ${operator} b) + 1) == ${applyBinary("+", applyBinary(operator, a, b) ?? 0, 1)}`,
        );
        return `a = ${a}; b = ${b}; assert(${tests.join(" && ")})`;
      }),
    );
    const { verdicts } = await check(`int a, b; active proctype P() { ${steps.join(";\n")} }`, {
      ...GENERATED,
      reduce: false,
    });
    expect(verdicts.assertions).toBe("holds");
  });

  it("contains none of the user's text", async () => {
    const { sources } = await check(
      `byte secretName; mtype = { secretValue };
      active proctype secretProcess() { secretLabel: printf("secret\`\${text}"); secretName = secretValue; assert(secretName) }`,
      GENERATED,
    );
    expect(sources).not.toHaveLength(0);
    expect(sources.join()).not.toMatch(/secret/);
  });

  it("leaves out an option that is for another pid, unless its guard can fail", async () => {
    const options = [0, 1, 2, 3].map((pid) => `:: _pid == ${pid} -> x = x * 777${pid}`);
    const text = `int x = 1; active [4] proctype P() { atomic { if ${options.join(" ")} fi }; assert(x) }`;
    const { sources } = await check(text, { ...GENERATED, reduce: false });
    expect(sources.at(-1).match(/, 7772\)/g)).toHaveLength(1);
    const failing = "byte a[2], i = 2; active proctype P() { if :: a[i] && _pid == 1 -> i = 0 :: skip fi }";
    expect((await check(failing, GENERATED)).verdicts.assertions).toBe("violated");
  });

  it.each([
    ["an atomic loop", "atomic { for (n : 1 .. 300) { p.data[n % 300] = n; d_step { skip; c!p; c?p } } }"],
    ["a merged loop", "for (n : 1 .. 300) { p.data[n % 300] = n; c!p; c?p }"],
  ])("keeps within the stack in %s with a large body", async (_, loop) => {
    const text = `typedef Packet { int data[300] }; chan c = [1] of { Packet };
      active proctype P() { Packet p; short n; ${loop}; assert(p.data[n % 2] != 0) }`;
    expect((await check(text, GENERATED)).verdicts.assertions).toBe("holds");
  });

  it("lets the stepper go back to a state from before an unforeseen process", () => {
    const stepper = createStepper(
      modelOf("byte n; proctype W(byte d) { n++; if :: d > 0 -> run W(d - 1) :: else fi }\ninit { run W(5) }"),
    );
    const states = [stepper.initial() as StepState];
    for (let move = stepper.moves(states[0]).moves[0]; move?.next; move = stepper.moves(move.next).moves[0])
      states.push(move.next);
    const counts = states.map((state) => stepper.snapshot(state).processes.length);
    expect(Math.max(...counts)).toBe(7);
    const again = stepper.moves(states[2]).moves[0].next as StepState;
    expect(stepper.snapshot(again)).toEqual(stepper.snapshot(states[3]));
  });
});
