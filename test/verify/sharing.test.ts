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
      expect(confirmViolation(model, check, options.fairness, verdict.run).kind, check).not.toBe("rejected");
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

  it("are compiled once while they are small", async () => {
    const { sources, verdicts } = await check(RING.replace("% 50", "% 5"), {
      checks: ["ltl:zero", "ltl:one", "ltl:lapping"],
    });
    expect([sources.length, ...Object.values(verdicts)]).toEqual([1, "holds", "holds", "holds"]);
  });

  it("keep sharing when large, if code of their own would reduce no better", async () => {
    const together = await check(RING, { checks: ["ltl:zero", "ltl:one"], tuning: LARGE });
    const alone = await check(RING, { checks: ["ltl:zero"], tuning: LARGE });
    expect(together.sources.length).toBe(alone.sources.length);
  });

  it("do not pay in a large search for what another observes", async () => {
    const checks = ["ltl:zero", "ltl:lapping", "ltl:one"];
    const { results } = await check(RING, { checks, tuning: LARGE });
    const apart = await checkApart(RING, checks, { tuning: LARGE });
    expect(results.map(({ states }) => states)).toEqual(apart.map(({ states }) => states));
    expect(results[1].states).toBeGreaterThan(10 * results[0].states);
  });

  it("do not run out of memory for what another observes", async () => {
    const text = `int ghost; bit t; active proctype P() { do :: t = 1 - t :: atomic { do :: ghost++ :: break od; t = 1 - t } od }
      ltl plain { <> (t == 0) && [] <> (t <= 1) } ltl greedy { [] <> (ghost != -5 || t <= 1) } ltl again { [] <> (t < 2) }`;
    const { verdicts } = await check(text, { checks: ["ltl:plain", "ltl:greedy", "ltl:again"], maxBytes: 1 << 23 });
    expect(Object.values(verdicts)).toEqual(["holds", "inconclusive", "holds"]);
  });

  it("use the layout that an earlier search learnt, if it sampled all that they store", async () => {
    const text = `short n; bit ghost; active [2] proctype P() { do :: atomic { n = (n + 1) % 1000; ghost = n & 1; assert(n >= 0) } od }
      ltl plain { [] <> (n == 0) } ltl haunted { [] <> ghost }`;
    const samplings = async (formula: string) => {
      const { sources } = await check(text, {
        checks: ["assertions", formula],
        tuning: LARGE,
      });
      return sources.filter((source) => /\bobserve\(\d/.test(source)).length;
    };
    expect([await samplings("ltl:plain"), await samplings("ltl:haunted")]).toEqual([1, 2]);
  });
});
