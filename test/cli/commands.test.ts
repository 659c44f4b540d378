import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { useSandbox } from "../support/command";

const sandbox = useSandbox();
const HOLDS = "init { skip }";
const FAILS = "init { assert(false) }";
const ENDLESS = "int a, b; init { do :: a++ :: b++ :: assert(a != b || a >= b) od }";

function read(path: string): string {
  return readFileSync(join(sandbox.directory, path), "utf8");
}

/** A command that goes on running while the test acts. */
function start(...words: string[]): { until(text: string): Promise<void>; interrupt(): Promise<[number, string]> } {
  const child = spawn(join(sandbox.directory, "../dist/whorl.cjs"), words, { cwd: sandbox.directory, timeout: 50_000 });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  return {
    until: (text) => expect.poll(() => output, { timeout: 40_000 }).toContain(text),
    async interrupt() {
      child.kill("SIGINT");
      return [(await once(child, "close"))[0], output];
    },
  };
}

describe("whorl test", () => {
  test.each([
    [0, `// whorl-test: => assertions\n${FAILS}`, "1 violated as expected"],
    [1, FAILS, "assert(false) fails"],
    [1, `// whorl-test: => deadlock\n${HOLDS}`, "deadlock should be violated, but it holds"],
    [2, `// whorl-test: => deadlok\n${HOLDS}`, "did you mean 'deadlock'?"],
    [2, `// whorl-test: --html page.html\n${HOLDS}`, "one.pml:1:16: error: unknown option '--html'"],
    [3, `// whorl-test: --max-time 0.05\n${ENDLESS}`, "the time limit was reached"],
  ])("exits with %i for %j", (status, text, words) => {
    sandbox.write("one.pml", text);
    expect(sandbox.run("whorl test one.pml")).toEqual({ status, output: expect.stringContaining(words) });
  });

  test("finds models, and goes on after a broken one", () => {
    sandbox.write("tree/a.promela", "init {");
    sandbox.write("tree/b/c.spin", '// whorl-test: -I parts\n#include "part.h"');
    sandbox.write("tree/b/parts/part.h", HOLDS);
    sandbox.write("tree/node_modules/d.pml", FAILS);
    const { runs, errors } = JSON.parse(sandbox.run("whorl test tree tree/b/parts ./tree/a.promela --json").output);
    expect(runs).toMatchObject([{ passed: false }, { model: "tree/b/c.spin", passed: true }]);
    expect(errors.at(-1)).toMatchObject({ file: "tree/b/parts", message: expect.stringContaining("no model") });
  });

  test("keeps the order of runs that threads share, and repeats one that outgrows its share", () => {
    const comments = [
      "--max-time 1.5 --max-memory 1G",
      "-D SHORT => assertions",
      "-D SHORT --check deadlock",
      "-D WIDE",
    ];
    const wide = "byte a[5]; active [5] proctype P() { do :: a[_pid] = (a[_pid] + 1) % 21 od }";
    const model = `#if SHORT\n${FAILS}\n#elif WIDE\n${wide}\n#else\n${ENDLESS}\n#endif`;
    sandbox.write("slow.pml", comments.map((options) => `// whorl-test: --reduce none ${options}\n`).join("") + model);
    const { runs } = JSON.parse(sandbox.run("whorl test slow.pml --workers 4 --max-memory 100M --json").output);
    expect(runs).toMatchObject([false, true, true, true].map((passed, index) => ({ passed, line: index + 1 })));
  });

  test("watches included files", async () => {
    sandbox.write("watched/m.pml", '#include "part.h"');
    sandbox.write("watched/part.h", HOLDS);
    const command = start("test", "watched", "--watch");
    await command.until("Watching");
    sandbox.write("watched/part.h", FAILS);
    await command.until("1 failed");
    expect((await command.interrupt())[0]).toBe(1);
  });

  test("Ctrl-C keeps the verdicts so far", async () => {
    sandbox.write("long/a.pml", HOLDS);
    sandbox.write("long/b.pml", ENDLESS);
    const command = start("test", "long");
    await command.until("✓ long/a.pml");
    expect(await command.interrupt()).toEqual([3, expect.stringContaining("the search was cancelled")]);
  });
});

test("reports for CI keep users' text as text", () => {
  sandbox.write("a <&>,%.pml", 'byte a[1];\ninit { printf("]]>\u0001"); a[0] = 1;\n assert(a[0] < 1) }');
  const { status, output } = sandbox.run("GITHUB_ACTIONS=true whorl verify a\\ * --junit r/j.xml --sarif r/s.sarif");
  expect(status).toBe(1);
  expect(output).toContain("::error file=a <&>%2C%25.pml,line=3,col=2,title=Whorl assertions::assertions is violated.");
  expect(read("r/j.xml")).toContain('<testsuite name="a &#60;&#38;&#62;,%.pml" tests="2" failures="1" errors="0"');
  expect(read("r/j.xml")).toContain(String.raw`]]&#62;\u0001`);
  const [result] = JSON.parse(read("r/s.sarif")).runs[0].results;
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe("a%20%3C%26%3E%2C%25.pml");
  expect(result.codeFlows[0].threadFlows[0].locations[1].location.message.text).toContain(String.raw`a\[0\] = 1`);
});

test("threads count the same states, and the code can be saved", () => {
  const command = "whorl verify models/combination-lock.pml -D DIALS=5 --check deadlock --reduce none --json";
  const { results } = JSON.parse(sandbox.run(`${command} --workers 2 --dump-code code`).output);
  expect(results).toMatchObject([{ verdict: "holds", states: 16 ** 5 }]);
  expect(readdirSync(join(sandbox.directory, "code"))).toContain("machine-1.js");
});

test.each(["exact", "compact"])("threads follow the right one of several claims, with the %s store", (store) => {
  const text = `short x, y; active [2] proctype P() { do :: d_step { x = (x + 1) % 900 } :: d_step { y = (y + 1) % 900 } od }
    ltl early { <> (x == 900) } ltl never_false { [] <> (x + y >= 0) }`;
  sandbox.write("claims.pml", text);
  const command = `whorl verify claims.pml --check ltl:early --check ltl:never_false --reduce none --store ${store}`;
  const { results } = JSON.parse(sandbox.run(`${command} --workers 2 --json --dump-code ${store}`).output);
  expect(results).toMatchObject([{ verdict: "violated" }, { verdict: store === "exact" ? "holds" : "inconclusive" }]);
  expect(results[1].states).toBeGreaterThanOrEqual(900 ** 2);
  const sources = readdirSync(join(sandbox.directory, store)).map((name) => read(join(store, name)));
  expect(new Set(sources.map((source) => source.includes("claim1")))).toEqual(new Set([true]));
});

test("ltl locates a bad line of a file, and translates the rest", () => {
  sandbox.write("formulas.txt", "\ufeff# two good ones\r\n[] a\r\n\r\n<> (b\r\na U b");
  const { status, output } = sandbox.run("whorl ltl --file formulas.txt --format hoa");
  expect([status, output.match(/^HOA/gm)?.length]).toEqual([2, 2]);
  expect(output).toContain("formulas.txt:4:4: error");
});

test.each(["verify m.pml --shard 3/2", "verify m.pml --max-memory lots", "merge absent.json"])(
  "%s is bad input, in JSON too",
  (words) => {
    const { status, output } = sandbox.run(`whorl ${words} --json`);
    expect([status, JSON.parse(output).errors.length]).toEqual([2, 1]);
  },
);

test("a damaged, missing or unreadable code cache is harmless", () => {
  const command = "whorl --version";
  const { status, output } = sandbox.run(
    `for c in ../dist/*.cache; do echo x > $c; ${command}; rm $c; ${command}; mkdir $c; ${command}; done`,
  );
  expect([status, output]).toEqual([0, expect.stringMatching(/^([\d.]+\n)\1\1$/)]);
});

test("the default engine counts what no search could, and the report names the engine", () => {
  sandbox.write(
    "toggles.pml",
    "bit on[60]; active [60] proctype P() { do :: on[_pid] = !on[_pid] od } ltl p { [] (on[0] + on[1] < 2) }",
  );
  const { results } = JSON.parse(sandbox.run("whorl verify toggles.pml --reduce none --max-memory 1G --json").output);
  const proof = { verdict: "holds", engine: "symbolic", exactStates: String(2n ** 60n) };
  expect(results).toMatchObject([proof, proof, { verdict: "violated", engine: "explicit" }]);
  const { output } = sandbox.run("whorl verify toggles.pml --reduce none --engine symbolic");
  expect(output).toMatch(/ltl:p is violated.*deadlock +holds +1\.15e18 states +[\d.]+ s +symbolic/s);
});
