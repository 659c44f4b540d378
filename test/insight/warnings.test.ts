import { expect, test } from "vitest";
import { exitStatusOf } from "../../src/cli/exit-status";
import { judge } from "../../src/cli/expect/judge";
import { perform } from "../../src/cli/expect/run";
import { runsOf } from "../../src/cli/test-plan";
import { type VerifyOptions, verify } from "../../src/index";
import { NODE_HOST } from "../../src/node/host";

async function warningsOf(text: string, options: VerifyOptions = {}): Promise<string[]> {
  const { warnings, errors } = await verify({ text }, options);
  expect(errors).toEqual([]);
  return warnings.map(({ line, message }) => `${line}: ${message}`);
}

const SERVER = `bool req, ack, tick, up = true, down;
active proctype P() { do :: tick = true; if :: req = true; ack = true; req = false; ack = false :: skip fi; tick = false od }`;

test.each([
  ["[]<> down -> <> ack", "no run satisfies the premise"],
  ["([]<> tick -> []<> down) -> <> ack", "no run satisfies the premise"],
  ["[]<> req -> <> tick", "the conclusion holds without it"],
  ["[] (down -> <> ack)", "is never true"],
  ["[] (!down || <> ack)", "'ack' makes no difference"],
  ["[] (req -> <> (ack || down))", "'down' makes no difference"],
  ["[] (req -> <> tick)", "'req' makes no difference"],
  ["[] (tick -> <> up)", "'tick' makes no difference"],
  ["[] !(down && req)", "'req' makes no difference"],
  ["req U up", "'req' makes no difference"],
  ["AG (down -> AF ack)", "'ack' makes no difference"],
  ["[] (req -> <> ack)", undefined],
  ["[] (req -> <> !req)", undefined],
  ["[]<> req -> []<> ack", undefined],
  ["[] (ack && up -> tick)", undefined],
  ["AG (req -> EF ack)", undefined],
])("the vacuity of %s: %s", async (formula, message) => {
  const options = { [formula.startsWith("AG") ? "ctl" : "ltl"]: [formula] };
  const { results, warnings } = await verify({ text: SERVER }, options);
  expect(results).toMatchObject([{ verdict: "holds" }]);
  expect(warnings).toMatchObject(message ? [{ message: expect.stringContaining(message) }] : []);
});

test("a premise that only unfair runs satisfy is vacuous under fairness", async () => {
  const text =
    "bool a, b; active proctype P() { do :: a = !a od } active proctype Q() { b = true } ltl f { [] !b -> []<> a }";
  expect(await warningsOf(text, { fairness: "weak" })).toEqual([expect.stringContaining("no run satisfies")]);
});

const CUTS = `byte n = 254, fits, got; int wide = 2147483647; chan c = [1] of { byte }, d = [1] of { short };
proctype P(bit flag) { assert(flag < 2) }
init {
  n++; fits = n - 1; n = (n + 1) % 256; n = 255
  n++
  wide++
  c!fits + 2; c?got; assert(got < 2)
  d!fits + 9
  d?got
  run P(fits)
  assert(n + got + wide != 1)
  if :: n == 1 -> n = n - 2 :: else fi
}`;

test.each([{}, { engine: "symbolic" }, { onCode() {} }] as const)("cut values are found by %o", async (options) => {
  const warnings = await warningsOf(CUTS, options);
  expect(warnings.map((warning) => Number.parseInt(warning, 10)).sort((a, b) => a - b)).toEqual([5, 6, 7, 9, 10]);
  expect(warnings).toContainEqual(expect.stringMatching(/^5: .*'n' \(byte\)/));
});

test("a -D name that only a comment has is unused", async () => {
  const text = "// BUG\n#if 0\n#ifdef DEEP\n#endif\n#endif\ninit { assert(SIZE) }";
  const defines = ["BUG", "DEEP", "SIZE=BASE", "BASE=1", "SIZ=2", "GOAL=true"];
  expect(await warningsOf(text, { defines, ltl: ["<> GOAL"] })).toEqual([
    "1: the model never uses 'BUG'",
    "1: the model never uses 'SIZ'; did you mean 'SIZE'?",
  ]);
});

test("progress without a label is warned of, which --deny-warnings makes a failure", async () => {
  const report = await verify({ text: "init { skip }" }, { checks: ["progress"] });
  expect(report.warnings).toMatchObject([{ message: expect.stringContaining("no progress label") }]);
  expect([exitStatusOf(report), exitStatusOf(report, true)]).toEqual([0, 1]);
});

test("comments can sweep, name a line and deny warnings", async () => {
  const judged = [];
  for (const run of runsOf("test/insight/expectations.pml", {}))
    judged.push(judge(run, await perform(NODE_HOST, run, {})));
  expect(judged.map(({ run, passed }) => `${run.optionText} ${passed}`)).toEqual([
    ...["-D I=0 true", "-D I=1 true", "-D I=2 false"],
    ...["-D I=2 true", "-D I=0 -D SPARE true", "-D I=0 -D SPARE --deny-warnings false", "--sweep I=3..2 false"],
  ]);
  expect(judged[2].cases[0].message).toBe("assertions should fail at line 9, but fails at line 8");
});
