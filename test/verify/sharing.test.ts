import { describe, expect, it } from "vitest";
import { buildReport } from "../../src/report/report";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import type { VerifyOptions } from "../../src/verify/options";
import { verifyModel } from "../../src/verify/verify";
import { check, modelOf } from "./support";

const LARGE = { narrowFrom: 4, largeFrom: 16 };

const MIXED = `byte x, y; bit ghost; hidden byte h; chan c = [2] of { byte, bit };
  active proctype P() { do :: x < 3 -> x++; h = x; c!x,1 :: x == 3 -> progress: x = 0; ghost = !ghost :: x == 2 -> break od }
  active proctype Q() { end: do :: c?y,_; accept: skip od }
  ltl often { [] <> (x == 0) }
  ltl reply { [] (x == 1 -> <> (x == 2)) }
  ltl polled { <> (c?[1,1]) }
  ltl haunted { <> [] !ghost }
  ltl next { X (x <= 1) }
  ltl nextAgain { X X (x == 3) }
  ltl mover { <> (_last == 1) }
  ltl secret { <> (h == 1) }
  ltl idle { <> timeout }
  never counting { byte n; do :: atomic { x == 3 && n < 5 -> n++ } :: n == 5 -> break :: true od }
  never waiting { short m = -1; do :: y == 7 -> break :: m == -1 od }`;

async function checkApart(text: string, names: readonly string[], options: VerifyOptions) {
  const results = [];
  for (const name of names) results.push((await check(text, { ...options, checks: [name] })).first);
  return results;
}

describe("the claims of one model", () => {
  const cases = [undefined, LARGE].flatMap((tuning) =>
    (["none", "weak"] as const).flatMap((fairness) => [true, false].map((reduce) => ({ tuning, fairness, reduce }))),
  );

  it.each(cases)("get the same answers together as apart: %j", async (options) => {
    const model = modelOf(MIXED);
    const { results } = await verifyModel(model, options);
    const names = results.map((result) => result.check);
    const gist = ({ check, verdict, states, notes }) => {
      const isCounted = !options.reduce && verdict.kind === "holds";
      return [check, verdict.kind, isCounted && states, notes.filter((note) => note.startsWith("Partial"))];
    };
    expect(results.map(gist)).toEqual((await checkApart(MIXED, names, options)).map(gist));
    expect(new Set(results.slice(2).map(({ verdict }) => verdict.kind))).toEqual(new Set(["holds", "violated"]));
    for (const { check, verdict } of results) {
      if (verdict.kind !== "violated") continue;
      expect(confirmViolation(model, check, options.fairness, verdict.run).kind, check).toBe("confirmed");
    }
  });

  it("have the same traces in one report as in a report each", async () => {
    const model = modelOf(MIXED);
    const verification = await verifyModel(model);
    const apart = verification.results.flatMap((one) => buildReport(model, { results: [one], warnings: [] }).results);
    expect(buildReport(model, verification).results).toEqual(apart);
  });

  it("are each warned of their own premises", async () => {
    const { warnings } = await check(`byte x; active proctype P() { do :: x = (x + 1) % 3 od }
      ltl real { [] (x == 1 -> <> (x == 2)) }
      ltl vacuous { [] (x == 7 -> <> (x == 2)) }
      ltl realAgain { [] (x == 2 -> <> (x == 0)) }`);
    expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining("ltl:vacuous")]);
  });

  const RING = `byte n, laps; active [3] proctype P() { do :: atomic { n = (n + 1) % 40; laps = (laps + (n == 0)) % 50 } od }
    ltl zero { [] <> (n == 0) } ltl one { [] <> (n == 1) } ltl lapping { [] <> (laps == 0) }`;

  it("do not store, or go round, a variable that only another observes", async () => {
    const text = `${RING} ltl stuck { <> [] (n == 2) }`;
    const checks = ["ltl:zero", "ltl:lapping", "ltl:stuck"];
    const { results } = await check(text, { checks });
    const gist = ({ states, verdict }) => [states, verdict.run?.choices.length];
    expect(results.map(gist)).toEqual((await checkApart(text, checks, {})).map(gist));
    expect(results[1].states).toBeGreaterThan(10 * results[0].states);
  });

  it("sample again where the first followed only some runs", async () => {
    const cells = Array.from({ length: 12 }, (_, index) => `v${index}`);
    const text = `bit late; short n; int ${cells};
      active proctype P() {
        do :: n = (n + 1) % 900 :: n == 0 -> break od; late = 1;
        ${cells.map((cell, index) => `${cell} = ${cells[index - 1] ?? "n"} * 7919 + 100003 + n`).join("; ")} }
      never first { do :: !late && ${cells.join(" | ")} != 1 :: n < 0 -> break od }
      never second { do :: true :: late && (${cells.join(" | ")}) == 2 -> break od }`;
    const { verdicts, sources } = await check(text, { checks: ["never:first", "never:second"], tuning: LARGE });
    expect(Object.values(verdicts)).toEqual(["holds", "holds"]);
    expect(sources.length).toBeLessThan(7);
  });

  it("can need too much room for one step without harming the next", async () => {
    const text = `int x; active proctype P() { atomic { do :: x < 3000 -> x++ :: x > 0 -> break od } }
      never greedy { int n; do :: atomic { do :: n++ :: n < 0 -> break od } od }
      never modest { do :: atomic { x >= 0 -> skip } :: x < 0 -> break od }`;
    const options = { checks: ["never:greedy", "never:modest"], maxBytes: 1 << 23, reduce: false };
    expect(Object.values((await check(text, options)).verdicts)).toEqual(["inconclusive", "holds"]);
  });
});
