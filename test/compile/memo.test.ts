import { expect, test } from "vitest";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { render } from "../../tools/crosscheck/tree";
import { check } from "../verify/support";

async function search(text: string, narrowFrom: number, maxBytes: number) {
  const { first, sources, unreached } = await check(text, {
    checks: ["assertions"],
    reduce: false,
    maxBytes,
    tuning: { narrowFrom },
  });
  const { verdict, states, transitions } = first;
  const figures = verdict.kind === "holds" ? { states, transitions, unreached: unreached?.length } : {};
  return { result: { verdict: verdict.kind, ...figures }, isMemoized: sources.at(-1)?.includes("createMemo(") };
}

/** Whether the memo was used. */
async function compare(text: string, maxBytes = 1 << 26): Promise<boolean | undefined> {
  const plain = await search(text, Number.POSITIVE_INFINITY, maxBytes);
  // A search that runs out of memory is narrowed after all.
  if (plain.isMemoized || plain.result.verdict === "inconclusive") return false;
  const memoized = await search(text, 0, 2 * maxBytes);
  expect(memoized.result, text).toEqual(plain.result);
  return memoized.isMemoized;
}

test("random models have the same states and transitions with the memo", async () => {
  let memoized = 0;
  for (let seed = 1; seed <= 60; seed++) if (await compare(render(generateModel(seed, "spin")), 1 << 19)) memoized++;
  expect(memoized).toBeGreaterThan(20);
});

const NOISE = "active [2] proctype Noise() { byte k; do :: k = (k + 1) % 5 od }";

test.each([
  [
    "an index",
    "bit a[6]; byte i; active proctype P() { do :: a[i] = !a[i] od } active proctype Q() { do :: i = (i + 1) % 6 od }",
  ],
  [
    "a bit that is only written",
    "bit b; active proctype P() { do :: b = 1 od } active proctype Q() { do :: b = 0 od }",
  ],
  [
    "a receiver's state",
    `chan c = [0] of { bit }; byte n;
    active proctype S() { do :: c!0 :: c!1 od }
    active proctype R() { bit x; do :: atomic { c?x; n = (n + x) % 7 } :: skip; c?1 od }`,
  ],
  [
    "the messages behind the first",
    "chan c = [4] of { bit }; active proctype S() { do :: c!0 :: c!1 od } active proctype R() { do :: c?_ od }",
  ],
  [
    "a provided clause",
    "bit b; active proctype P() provided (b) { byte n; do :: n = (n + 1) % 3 od } active proctype Q() { do :: b = !b od }",
  ],
  ["the pids in use", "proctype W() { skip } init { do :: _nr_pr < 6 -> run W() od }"],
  ["a failure", "byte n; active proctype P() { do :: n < 9 -> n++ :: assert(n < 9) od }"],
  [
    "a sequence too long for the stack",
    "short n; active proctype P() { do :: d_step { do :: n < 700 -> n++ :: else -> break od; n = 0 } od }",
  ],
  [
    "more successors than a line can count",
    "short n; active proctype P() { do :: atomic { n = 0; n++; select (n : 0 .. 20); if " +
      ":: n = n * 16 ".repeat(20) +
      "fi } od }",
  ],
])("a turn depends on %s", async (_, text) => {
  expect(await compare(`${text}\n${NOISE}`)).toBe(true);
});

test("a turn under timeout is not taken for one without", async () => {
  const text = `byte a, b;
    active proctype P() { do :: timeout -> a = (a + 1) % 4; b = 0 od }
    active proctype Q() { do :: b < 3 -> b++ od }`;
  expect(await compare(text)).toBe(true);
});
