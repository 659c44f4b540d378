import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { verify } from "../../src/index";
import { skipsBrowser, useBrowser } from "../report/browser";
import { useSandbox } from "../support/command";

describe.skipIf(skipsBrowser)("in a page without shared memory", () => {
  const sandbox = useSandbox();
  const open = useBrowser();

  /** Calls the built library's `verify` with each list of arguments. `#include` finds the `files`. */
  async function inPage(calls: readonly Parameters<typeof verify>[], files: Record<string, string> = {}) {
    sandbox.write("empty.html", "<!doctype html>");
    const page = await open(join(sandbox.directory, "empty.html"));
    const bundle = readFileSync(join(sandbox.directory, "../dist/browser.mjs"), "utf8");
    const script = `(async () => {
      if (typeof SharedArrayBuffer !== "undefined") throw new Error("this page has shared memory");
      ${transformSync(bundle, { format: "iife", globalName: "whorl" }).code}
      const files = ${JSON.stringify(files)};
      const reports = [];
      for (const [model, options] of ${JSON.stringify(calls)}) {
        reports.push(await whorl.verify(model, { ...options, readFile: (path) => files[path] }));
      }
      return reports;
    })()`;
    return page.evaluate<Awaited<ReturnType<typeof verify>>[]>(script);
  }

  const GRID = "short x, y; active proctype P() { do :: x = (x + 1) % N :: y = (y + 1) % N od }";

  test("verdicts are those under Node, with every engine, store and logic", async () => {
    const text = `${GRID} ltl back { [] <> (x == 0) } ltl small { [] (x + y < 70) }`;
    const calls = [
      { fairness: "weak", ctl: ["AG EF (x == 0)"], checks: ["deadlock", "ltl:back", "ltl:small"] },
      { store: "bitstate", maxMemory: 2 ** 22 },
      { store: "compact", reduce: false },
      { engine: "symbolic" },
    ].map((options) => [{ text }, { ...options, defines: ["N=40"], workers: 4 }] as Parameters<typeof verify>);
    const reports = await inPage(calls);
    for (const [index, [model, options]] of calls.entries()) {
      const { results } = await verify(model, { ...options, workers: 1 });
      expect(reports[index].results).toMatchObject(results.map(({ check, verdict }) => ({ check, verdict })));
    }
  });

  test("includes are read, limits are kept, and nothing is saved", async () => {
    const [cramped, saved] = await inPage(
      [
        [{ file: "main.pml" }, { defines: ["N=30000"], reduce: false, maxMemory: 2 ** 20, engine: "explicit" }],
        [{ text: "init { assert(false) }" }, { trailDirectory: "trails" }],
      ],
      { "main.pml": '#include "grid.h"', "grid.h": GRID },
    );
    expect(cramped.results).toMatchObject([{ reason: "memory-limit" }, { reason: "memory-limit" }]);
    expect(saved).toMatchObject({ results: [{ verdict: "violated" }, {}], errors: [{ file: "trails" }] });
  });
});
