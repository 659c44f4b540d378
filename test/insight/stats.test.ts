import { expect, test } from "vitest";
import { stats, verify } from "../../src/index";
import { statsPieces } from "../../src/report/html/stats-page";

const MODEL = {
  text: `chan wire = [2] of { bit }, spare = [3] of { bit }, brief = [2] of { bit };
short level = -2; byte sent;
proctype Sink() { byte left = 3; do :: left > 1 -> wire?_; left-- :: else -> break od }
init {
  run Sink();
  wire!0; sent++; wire!1; sent++; spare!1;
  atomic { brief!0; brief!0; brief?_; brief?_ }
  if :: level = 5 :: false -> level = 9 fi
}`,
};

test("both engines give the same figures", async () => {
  const [explicit] = (await stats(MODEL, { engine: "explicit" })).results;
  expect(explicit).toMatchObject({
    complete: true,
    exactStates: String(explicit.states),
    variables: [
      { name: "level", min: -2, max: 5, values: 2 },
      { name: "sent", min: 0, max: 2, values: 3, onlyGrows: true },
      { name: "left", process: "Sink", min: 1, max: 3, onlyGrows: false },
    ],
    channels: [
      { name: "wire", longest: 2, filled: true },
      { name: "spare", longest: 1, filled: false },
      { name: "brief", longest: 2, filled: true },
    ],
  });
  const taken = new Map(explicit.statements.map(({ text, taken }) => [text, taken]));
  expect([taken.get("run Sink()"), taken.get("level = 9")]).toEqual([1, 0]);
  const [symbolic] = (await stats(MODEL, { engine: "symbolic" })).results;
  const { states, variables, channels, processes, statements } = explicit;
  expect(symbolic).toMatchObject({ engine: "symbolic", states, variables, channels, processes, statements });
});

test("generated code counts each state once", async () => {
  const text = "byte a, b; active proctype P() { do :: a < 99 -> a++ :: atomic { b < 49 -> b++ } od }";
  const [{ states, statements }] = (await stats({ text }, { engine: "explicit" })).results;
  expect(states).toBe(199 * 50);
  expect(statements.map(({ taken }) => taken)).toEqual([99 * 50, 99 * 50, 100 * 49, 100 * 49]);
});

test("the page shades the source, which stays text", async () => {
  const text = "byte x; /* <script> */\ninit {\n  x = 1\n  x == 2\n}";
  const page = [...statsPieces((await stats({ text })).results[0], [{ path: "model.pml", text }])].join("");
  expect(page).not.toContain("<script>");
  expect(page).toMatch(/--heat:1.00[^\n]*x = 1<.*\n<tr class="idle"[^\n]*x == 2</);
});

test("a limit leaves the figures of what was seen", async () => {
  const text = "int a, b; active proctype P() { do :: a++ :: b++ od }";
  const { results } = await stats({ text }, { engine: "explicit", workers: 1, maxMemory: 2 ** 20 });
  expect(results).toMatchObject([{ complete: false, reason: "memory-limit", exactStates: undefined }]);
  expect(results[0].variables[0].max).toBeGreaterThan(20);
});

test("an inconclusive check names the likely cause", async () => {
  const text = `int retries; byte a[4]; chan q = [6] of { bit };
active proctype P() { do :: retries >= 0 -> retries++ :: a[retries % 4] = 1 - a[retries % 4] :: q!1 :: q?_ :: a[0] > 1 od }`;
  const { results } = await verify(
    { text },
    { engine: "explicit", workers: 1, maxMemory: 2 ** 20, checks: ["deadlock"] },
  );
  expect(results[0].notes.slice(0, 2)).toEqual([
    expect.stringMatching(/counter retries only grows.* a\[4\] \(4 values, each in 0..1\).* q \(6 of 6\)/),
    expect.stringMatching(/complete to depth [1-9]/),
  ]);
});
