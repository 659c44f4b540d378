import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadModel } from "../../src/promela/load";
import { buildReport, type Result, traceOf } from "../../src/report/report";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import { pathFormulaOf } from "../../src/trace/confirm/ctl";
import type { VerifyOptions } from "../../src/verify/options";
import { verifyModel } from "../../src/verify/verify";
import { ctlFormulas } from "../support/ctl-formulas";
import { modelOf } from "../verify/support";

async function check(text: string, formulas: { ctl: string[]; ltl?: string[] }, options: VerifyOptions = {}) {
  const loaded = loadModel({ path: "model.pml", text, ...formulas });
  if (loaded.kind === "refused") throw new Error(loaded.errors[0].message);
  return buildReport(loaded.model, await verifyModel(loaded.model, { ...options, checks: loaded.requested })).results;
}

function verdicts(results: readonly Result[]): string[] {
  return results.map(({ verdict }) => verdict);
}

function model(name: string): string {
  return readFileSync(new URL(`../../models/${name}.pml`, import.meta.url), "utf8");
}

describe("the microwave oven", () => {
  const states = [1, 2, 3, 4, 5, 6, 7];

  test("has the textbook's edges", async () => {
    const pairs = states.flatMap((from) => states.map((to) => `${from}-${to}`));
    const results = await check(model("microwave"), { ctl: pairs.map((pair) => `EF (S${pair[0]} && EX S${pair[2]})`) });
    const edges = pairs.filter((_, index) => results[index].verdict === "holds");
    expect(edges.join(" ")).toBe("1-2 1-3 2-5 3-1 3-6 4-1 4-3 4-4 5-2 5-3 6-7 7-4");
    expect(results[0].states).toBe(7);
  });

  test("can stay cold from states 1, 2, 3 and 5", async () => {
    const results = await check(model("microwave"), { ctl: states.map((state) => `EF (S${state} && EG !heat)`) });
    expect(states.filter((_, index) => results[index].verdict === "holds")).toEqual([1, 2, 3, 5]);
  });

  test("gives each kind of formula its kind of evidence", async () => {
    const ctl = ["AG (start -> AF heat)", "E[!error U heat]", "AG (error -> EX heat)", "AG EF heat"];
    const [universal, existential, hopeless, plain] = (await check(model("microwave"), { ctl })).map(traceOf);
    expect(universal).toMatchObject({ length: 7, cycleStart: 3 });
    expect(universal?.explanation.summary).toContain("then goes on for ever through states where 'heat' is false");
    expect(existential?.steps.at(-1)?.text).toBe("heat = true");
    expect(hopeless?.explanation.summary).toContain("no step leads to a state where 'heat' is true");
    expect(plain).toBeUndefined();
  });
});

test("a run that stops repeats its last state", async () => {
  const results = await check("byte x; init { x = 1 }", { ctl: ["AG EX true", "AF AG x == 1", "AF x == 2"] });
  expect(verdicts(results)).toEqual(["holds", "holds", "violated"]);
  expect(traceOf(results[2])).toMatchObject({ length: 2, cycleStart: 2 });
});

test("a run that never leaves an atomic sequence is a path", async () => {
  const text = "byte x; init { atomic { x = 1; do :: skip :: break od; x = 2 } }";
  const results = await check(text, { ctl: ["AF x == 2", "EF x == 2", "AG x != 1"] });
  expect(verdicts(results)).toEqual(["violated", "holds", "holds"]);
});

test("a run-time error in an atom fails only the formula whose answer depends on it", async () => {
  const text = "byte i, a[2]; init { i++; i++ }";
  const results = await check(text, { ctl: ["AG EF a[i] == 0", "AG EF i == 2", "EX a[i] == 0"] });
  expect(verdicts(results)).toEqual(["violated", "holds", "holds"]);
  expect(traceOf(results[0])?.explanation.summary).toContain("run-time error");
});

test("a formula that holds early does not stop the others under fail-fast", async () => {
  const text = "short n; init { do :: n < 9000 -> n++ od }";
  const results = await check(text, { ctl: ["EF n == 1", "AG n >= 0"] }, { failFast: true });
  expect(verdicts(results)).toEqual(["holds", "holds"]);
});

test("a lossy store is not used", async () => {
  const [result] = await check(model("microwave"), { ctl: ["AG EF heat"] }, { store: "bitstate" });
  expect(result).toMatchObject({ verdict: "holds", notes: [expect.stringContaining("exact store")] });
});

/** Formulas that mean the same in both logics. */
const SHARED: readonly (readonly [string, string])[] = [
  ["AG (p -> AF q)", "[] (p -> <> q)"],
  ["AG AF p", "[] <> p"],
  ["A[p U q]", "p U q"],
  ["AG (p -> AX q)", "[] (p -> X q)"],
  ["!EG p", "<> !p"],
  ["!EF (q && EF (p && EG p))", "[] (q -> [] <> !p)"],
];

const statement = fc.constantFrom("p = !p", "q = p", "q = !q", "p", "!q", "atomic { !p -> p = 1 }", "p = 0", "skip");
const option = fc.array(statement, { minLength: 1, maxLength: 2 }).map((steps) => `:: ${steps.join("; ")}`);
const body = fc.array(option, { minLength: 1, maxLength: 2 }).map((options) => options.join(" "));
const programs = fc
  .array(body, { minLength: 2, maxLength: 3 })
  .map((bodies) => `bool p = 1, q;\n${bodies.map((own, n) => `active proctype P${n}() { do ${own} od }`).join("\n")}`);

test.each(["none", "weak", "strong"] as const)("CTL and LTL agree where both can speak, fairness %s", (fairness) =>
  fc.assert(
    fc.asyncProperty(programs, async (text) => {
      const formulas = { ctl: SHARED.map(([ctl]) => ctl), ltl: SHARED.map(([, ltl]) => ltl) };
      const results = await check(text, formulas, { fairness, reduce: fairness !== "weak" });
      const [ctl, ltl] = ["ctl", "ltl"].map((logic) =>
        verdicts(results.filter(({ check }) => check.startsWith(logic))),
      );
      expect(ctl).toEqual(SHARED.map(() => expect.stringMatching(/holds|violated/)));
      expect(ltl).toEqual(ctl);
    }),
    { seed: 12, numRuns: 5 },
  ),
);

test.each(["none", "weak", "strong"] as const)("replay agrees with the labelling, fairness %s", (fairness) =>
  fc.assert(
    fc.asyncProperty(programs, fc.array(ctlFormulas(2, 3), { minLength: 6, maxLength: 6 }), async (text, formulas) => {
      const loaded = modelOf(`${text} ctl atoms { AG p || AG q }`);
      const [template] = loaded.properties;
      if (template.kind !== "ctl") throw new Error("the only property is a CTL formula");
      const properties = formulas.flatMap((formula, at) => [
        { ...template, check: `ctl:${at}`, formula },
        { ...template, check: `ltl:${at}`, kind: "ltl" as const, formula: pathFormulaOf(formula).formula },
      ]);
      const model = { ...loaded, properties };
      const { results } = await verifyModel(model, { fairness, checks: properties.map(({ check }) => check) });
      formulas.forEach((formula, at) => {
        const [{ check, verdict }, alongPaths] = results.slice(2 * at);
        if (verdict.kind === "holds" || pathFormulaOf(formula).isExact)
          expect(alongPaths.verdict.kind).toBe(verdict.kind);
        if (verdict.kind === "violated")
          expect(confirmViolation(model, check, fairness, verdict.run).kind).not.toBe("rejected");
      });
    }),
    { seed: 12, numRuns: 8 },
  ),
);
