import { expect, test } from "vitest";
import { type VerifyOptions, verify } from "../../src/index";
import { mergeShards, type ShardFile } from "../../src/report/swarm/merge";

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
