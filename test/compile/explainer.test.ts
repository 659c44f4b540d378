import { expect, test } from "vitest";
import { Compiler } from "../../src/compile/compiler";
import { PromelaSource } from "../../src/compile/lower/promela-source";
import { Outgrown } from "../../src/machine/machine";
import { initialStates } from "../../src/machine/queries";
import { check, modelOf } from "../verify/support";

test.each([false, true])(
  "a path is explained after its machine has thrown in the middle of a turn (generated: %s)",
  (isGenerated) => {
    const model = modelOf(`bit x; int n;
    active proctype P() { do :: atomic { !x; x = 1 } od }
    active proctype Q() { do :: atomic { timeout && !x; x = 1 } :: d_step { timeout && x; do :: n++ od } od }`);
    const source = new PromelaSource(model, {});
    const compiler = new Compiler(source, { marks: new Uint8Array(source.system.eventCount), maxBytes: 1 << 16 });
    if (isGenerated) compiler.improve();
    const { machine, explainer } = compiler.compile();
    const [first] = initialStates(machine);
    expect(machine.expand(first, 0, 0)).toBe(1);
    const second = machine.successors.slice(0, machine.code.words);
    expect(() => machine.expand(second, 0, 0)).toThrow(Outgrown);
    const { choices } = explainer().run({ states: [first, second] });
    expect(Array.from(choices, ({ pid }) => pid)).toEqual([0, 0]);
  },
);

test("a long loop before a violation is explained with one object for each different choice", async () => {
  const { first } = await check(
    "int i, s; active proctype P() { d_step { for (i : 1 .. 100000) { s = s + i } }; assert(s == 0) }",
  );
  const { choices } = first.verdict.run;
  expect(choices.length).toBe(300_003);
  expect(new Set(choices).size).toBe(6);
  const all = [...choices];
  for (const start of [0, 299, 300, 301, 300_002, 300_003]) {
    const rest = choices.slice(start);
    expect([rest.length, [...rest].every((choice, at) => choice === all[start + at])]).toEqual([300_003 - start, true]);
  }
});

test("the shorter of two ways through an atomic sequence is shown", async () => {
  const lengthWith = async (options: string) => {
    const text = `byte x; active proctype P() { atomic { if ${options} fi }; assert(x == 0) }`;
    return (await check(text, { reduce: false })).first.verdict.run.choices.length;
  };
  expect(await lengthWith(":: x = 2; x = 3; x = 1 :: x = 1")).toBe(await lengthWith(":: x = 1"));
});
