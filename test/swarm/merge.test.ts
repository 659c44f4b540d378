import { expect, test } from "vitest";
import { type VerifyOptions, verify } from "../../src/index";
import { casesOf } from "../../src/report/ci/cases";
import { annotationLines } from "../../src/report/ci/github";
import { junitPieces } from "../../src/report/ci/junit";
import { sarifLog } from "../../src/report/ci/sarif";
import { reportPage } from "../../src/report/html/page-data";
import { mergeShards, type ShardFile } from "../../src/report/swarm/merge";
import { problemLines, reportLines } from "../../src/report/text/report-view";
import { TRACE_VIEWS } from "../../src/report/text/trace-view";

const text = "byte n; init { do :: n < 9 -> n++ :: else -> break od; assert(n != BAD) }";

async function shard(index: number, options: VerifyOptions = {}): Promise<ShardFile> {
  const defaults = { defines: ["BAD=0"], checks: ["assertions"], store: "bitstate", maxMemory: 2 ** 20 } as const;
  const report = await verify({ text }, { ...defaults, shard: { index, count: 2 }, ...options });
  return { path: `${index}.json`, text: JSON.stringify(report) };
}

test("any number of incomplete shards is inconclusive", async () => {
  const merged = mergeShards([await shard(1), await shard(2)]);
  expect(merged).toMatchObject({ results: [{ verdict: "inconclusive" }], errors: [], warnings: [] });
});

test("one complete search is a proof", async () => {
  const merged = mergeShards([await shard(1), await shard(2, { store: "exact" })]);
  expect(merged.results).toMatchObject([{ verdict: "holds", notes: ["Shard 2 completed the search."] }]);
});

test("one counterexample is enough", async () => {
  const defines = ["BAD=9"];
  const merged = mergeShards([await shard(1, { defines, signal: AbortSignal.abort() }), await shard(2, { defines })]);
  expect(merged.results).toMatchObject([{ verdict: "violated", trace: { cycleStart: null } }]);
});

test("a missing shard is a warning", async () => {
  expect(mergeShards([await shard(2)]).warnings).toMatchObject([{ message: "only 1 of 2 shards reported" }]);
});

test.each<VerifyOptions>([
  { defines: ["BAD=1"] },
  { fairness: "weak" },
  { shard: undefined },
  { shard: { index: 1, count: 2 } },
  { shard: { index: 2, count: 3 } },
])("a proof with %o is refused", async (options) => {
  const merged = mergeShards([await shard(1), await shard(2, { store: "exact", ...options })]);
  expect(merged).toMatchObject({ results: [{ verdict: "inconclusive" }], errors: [{ file: "2.json" }] });
});

test("what is not a whole report is refused", async () => {
  const whole = (await shard(1)).text;
  for (const text of ["", "null", "[]", whole.slice(0, -5), whole.replace("inconclusive", "violated")]) {
    expect(mergeShards([{ path: "x.json", text }])).toMatchObject({ results: [], errors: [{ file: "x.json" }] });
  }
});

/** The report's text with one member replaced, for each kind of member and each of a few wrong values. */
function* damaged(report: object) {
  const kinds = new Set<string>();
  function* visit(parent: object, kind: string): Generator<string> {
    for (const [key, value] of Object.entries(parent)) {
      const member = `${kind}.${Array.isArray(parent) ? "" : key}`;
      if (kinds.size < kinds.add(member).size) {
        for (const wrong of [undefined, null, "x", 0.5, 2 ** 40, [], {}]) {
          Reflect.set(parent, key, wrong);
          yield JSON.stringify(report);
        }
        Reflect.set(parent, key, value);
      }
      if (value instanceof Object) yield* visit(value, member);
    }
  }
  yield* visit(report, "");
}

test("a damaged report is refused, or else can be shown in every form", async () => {
  const text = `chan c = [0] of { byte }, d = [1] of { byte }; byte n = 300;
    proctype Q() { c?n; d!n; d?n; printf("%d", n); n = n; assert(n == 0); c?n }
    init { run Q(); c!1; false; n++ } ltl live { <> (n == 9) } ltl safe { [] (n != 9) }`;
  const report = await verify({ text }, { shard: { index: 1, count: 1 }, store: "bitstate", maxMemory: 2 ** 20 });
  const terminal = { columns: 80, color: false };
  const refusals = [...damaged(JSON.parse(JSON.stringify(report)))].map((text) => {
    const merged = mergeShards([{ path: "x.json", text }]);
    const cases = casesOf(merged);
    for (const view of TRACE_VIEWS) Array.from(reportLines(merged, view, terminal));
    Array.from([
      ...problemLines(merged, terminal),
      ...junitPieces(cases),
      ...annotationLines(cases, merged.warnings, String),
    ]);
    sarifLog(cases, merged.warnings, { version: "", uriOf: String, firstInput: "x.json" });
    reportPage(merged, []);
    return merged.results.length === 0;
  });
  expect(new Set(refusals)).toEqual(new Set([true, false]));
  expect(mergeShards([{ path: "x.json", text: JSON.stringify(report) }]).errors).toEqual([]);
});
