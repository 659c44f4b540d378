import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { jsonPieces } from "../../src/report/json";
import { buildReport, EMPTY_REPORT } from "../../src/report/report";
import { evidenceLines, problemLines, reportLines } from "../../src/report/text/report-view";
import { printable, printableOutput, widthOf, wrapped } from "../../src/report/text/terminal";
import { TRACE_VIEWS, type TraceView, traceLines } from "../../src/report/text/trace-view";
import { buildTrace } from "../../src/trace/build";
import type { Trace } from "../../src/trace/trace";
import { verifyModel } from "../../src/verify/verify";
import { load, modelOf } from "../promela/loading";
import { foundRun, scriptedTrace } from "../trace/runs";

function show(trace: Trace, view: TraceView = "chart", columns = 100, color = false): string {
  return `${[...traceLines(trace, view, { columns, color })].join("\n")}\n`;
}

const RACE = scriptedTrace(
  `byte count, done;
active [2] proctype Adder() { byte old = count;
  count = old + 1;
  done++ }
active proctype Check() { done == 2 -> assert(count == 2) }`,
  "0 1 0 1 2 2",
  "assertions",
);

const OVERTAKEN = scriptedTrace(
  `mtype = { ask, answer }; chan up = [2] of { mtype, pid }; chan down = [1] of { mtype };
active proctype Server() { up?ask,_; down!answer; up?answer,_ }
active [2] proctype Client() { up!ask,_pid; down?answer }`,
  "1 2 0 0 1",
  "deadlock",
);

const PING = scriptedTrace(
  `chan c = [0] of { bit }; bool started, done;
active proctype Ping() { started = true; do :: c!0 od }
active proctype Pong() { do :: c?0 od }
ltl finish { [] (started -> <> done) }`,
  "0 | 0",
  "ltl:finish",
);

test("a shared-memory run has a column for each process", () => {
  expect(show(RACE)).toMatchInlineSnapshot(`
    "  In Check (pid 2), assert(count == 2) fails.
      At the end: count = 1

      step   Adder[0]            Adder[1]            Check
         1   3: count = old + 1  ·                   ·                      count = 1
         2   ·                   3: count = old + 1  ·                      count = 1, as before
         3   4: done++           ·                   ·                      done = 1
         4   ·                   4: done++           ·                      done = 2
         5   ·                   ·                   5: done == 2
         6   ·                   ·                   5: assert(count == 2)  ✗ fails
    "
  `);
});

test("a chart shows messages in flight, and who waits for what", () => {
  expect(show(OVERTAKEN)).toMatchInlineSnapshot(`
    "  No process can move, and not all of them are at a valid end.

      step   Server     Client[1]  Client[2]
         1   │          ├╌▷        │   up: ask, 1  (received at step 3)
         2   │          │          ├╌▷ up: ask, 2  (not received)
         3   │◀╌╌╌╌╌╌╌╌╌│          │   up: ask, 1  (from step 1)
         4   ├─────────▶│          │   down: answer

      Server waits for up?answer,_ (line 2), where up = [ask, 2]
      Client[2] waits for down?answer (line 3), where down = empty
    "
  `);
});

test("a cycle is marked in every view", () => {
  expect(show(PING)).toMatchInlineSnapshot(`
    "  This run refutes [] (started -> <> done)
      In the cycle: started is true for ever, done is false for ever
      After each lap: started = true, done = false

      step   Ping  Pong
         1   ●     │   started = true
           ┏ cycle: these steps repeat for ever
         2 ┃ ├────▶│   c: 0
           ┗ back to step 2
    "
  `);
  expect(show(PING, "steps")).toMatchInlineSnapshot(`
    "  This run refutes [] (started -> <> done)
      In the cycle: started is true for ever, done is false for ever
      After each lap: started = true, done = false

         1   Ping  model.pml:2  started = true  [started = true]
           ┏ cycle: these steps repeat for ever
         2 ┃ Ping  model.pml:2  c!0  [sends 0]
           ┃ Pong  model.pml:3  c?0
           ┗ back to step 2
    "
  `);
  expect(show(PING, "mermaid")).toMatchInlineSnapshot(`
    "  This run refutes [] (started -> <> done)
      In the cycle: started is true for ever, done is false for ever
      After each lap: started = true, done = false

    \`\`\`mermaid
    sequenceDiagram
      participant P0 as Ping
      participant P1 as Pong
      Note over P0: started = true
      loop cycle: these steps repeat for ever
        P0->>P1: c: 0
      end
    \`\`\`
    "
  `);
});

test("a message that outlasts the lap is received in a later one, unless the cycle takes none like it", () => {
  const shown = show(
    scriptedTrace("chan c = [2] of { byte }; init { c!1; c!2; do :: c??2; c!2 od }", "0 0 | 0 0", "progress"),
  );
  expect(shown).toContain("c: 1  (not received)");
  expect(shown).toContain("c: 2  (received in a later lap)");
});

test("columns show a long statement and its effect whole, and a printf by its output", () => {
  const trace = scriptedTrace(
    `byte requests_in_progress, turn;
active [2] proctype Worker() { requests_in_progress = requests_in_progress + 1
  printf("worker %d is in\\n", _pid)
  assert(requests_in_progress == 1 || requests_in_progress == 0 || turn == _pid) }`,
    "0 1 1 1",
  );
  expect(show(trace, "chart", 72)).toMatchInlineSnapshot(`
    "
      step   Worker[0]          Worker[1]
         1   2: requests_in_progress = requests_in_progress + 1
             ·                  ·                   requests_in_progress = 1
         2   ·                  2: requests_in_progress =
             ·                    requests_in_progress + 1
             ·                  ·                   requests_in_progress = 2
         3   ·                  3: prints "worker 1 is in"
         4   ·                  4: assert(requests_in_progress == 1 ||
             ·                    requests_in_progress == 0 || turn == _pid)
             ·                  ·                     ✗ fails
    "
  `);
});

test("Lowe's attack is exactly six messages, on one screen of 80 by 24", async () => {
  const model = modelOf(readFileSync("models/needham-schroeder.pml", "utf8"));
  const [result] = buildReport(model, await verifyModel(model, { checks: ["ltl:agreement"] })).results;
  const lines = [...evidenceLines(result, "chart", { columns: 80, color: false })];
  expect(result.verdict === "violated" && result.trace.messages.map(({ from, to }) => `${from[0]}${to?.[0]}`)).toEqual([
    "AI",
    "IB",
    "BI",
    "IA",
    "AI",
    "IB",
  ]);
  expect(lines.filter((line) => /[▶◀]/.test(line))).toHaveLength(6);
  expect(lines.join("\n").trimEnd().split("\n").length).toBeLessThanOrEqual(24);
  expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(80);
});

describe("any terminal", () => {
  const crowd = (body: string): Trace =>
    scriptedTrace(
      `chan c = [9] of { int }; int someLongName; active [7] proctype Participant() { ${body} }`,
      "0 1 2 3 4 5 6",
    );
  const traces = [
    RACE,
    OVERTAKEN,
    PING,
    crowd("c!1000000 * _pid"),
    crowd("someLongName = someLongName + 1000 * _pid + 1"),
  ];

  test.each([40, 64, 72, 80, 100, 160])("of %i columns is not overrun", (columns) => {
    for (const trace of traces) {
      expect(
        show(trace, "chart", columns)
          .split("\n")
          .filter((line) => widthOf(line) > columns),
      ).toEqual([]);
    }
  });

  test("gets the same text with and without colour", () => {
    for (const trace of traces) {
      const colored = show(trace, "chart", 80, true);
      expect(colored).toContain("\x1b[");
      expect(colored.replace(/\p{Cc}\[\d+m/gu, "").replace(/ +$/gm, "")).toBe(show(trace, "chart", 80));
    }
  });

  test("too narrow for the processes gets a list of steps", () => {
    expect(show(traces[3], "chart", 40)).toContain("Participant[6]  model.pml:1");
  });

  test("has text wrapped by the cells that it takes", () => {
    expect(wrapped("一二三四五六七, abc def", 8)).toEqual(["一二三四", "  五六七", "  , abc", "  def"]);
  });
});

describe("a long run", () => {
  const text = "int n; active proctype P() { do :: n++ od }";
  const script = `${"0 ".repeat(600)}| ${"0 ".repeat(400)}`;

  test("is folded around its start, its cycle and its end, and the gaps add up", () => {
    for (const maxSteps of [Infinity, 200, 40]) {
      const shown = show(scriptedTrace(text, script, undefined, maxSteps));
      const rows = [...shown.matchAll(/^ +(\d+) /gm)].map(([, step]) => Number(step));
      const gaps = [...shown.matchAll(/(\d+) steps left out/g)].map(([, steps]) => Number(steps));
      expect(rows).toEqual(expect.arrayContaining([1, 600, 601, 1000]));
      expect(rows.length).toBeLessThanOrEqual(80);
      expect(gaps.reduce((sum, steps) => sum + steps, rows.length)).toBe(1000);
    }
  });

  test("is whole under --trace steps and in JSON", () => {
    const trace = scriptedTrace(text, script);
    expect(show(trace, "steps").match(/n\+\+/g)).toHaveLength(1000);
    const report = { results: [{ trace, absent: undefined }], errors: [] };
    expect([...jsonPieces(report)].join("")).toBe(`${JSON.stringify(report)}\n`);
  });
});

describe("the slice of a run", () => {
  const chartOf = async (text: string): Promise<string> => {
    const model = modelOf(text);
    return show(buildTrace(model, await foundRun(model, "assertions"), { check: "assertions" }));
  };

  test.each([
    ["bool voted;", ""],
    ["", "bool voted;"],
  ])("keeps the crash that makes a voter vote twice, and marks the set-up as left out", async (global, local) => {
    const shown = await chartOf(`chan req = [1] of { byte }; chan grant[2] = [1] of { bit };
      ${global} byte crashes, leaders, w[16];
      active [2] proctype Cand() { byte i;
        for (i : 0 .. 7) { w[8 * _pid + i] = 1 }
        req!_pid; grant[_pid]?_; leaders++; assert(leaders == 1) }
      active proctype Voter() { byte c; ${local}
      end: do
        :: req?c -> if :: !voted -> voted = true; grant[c]!1 :: else fi
        :: crashes == 0 -> crashes++; voted = false
        od }`);
    expect(shown).toMatch(/\d+ local steps without a row.*steps left out, changing w.*grant.*voted = false.*grant/s);
    expect(shown).not.toContain("w[");
  });

  test("keeps the choice that loses a message", async () => {
    const shown = await chartOf(`chan c = [2] of { byte };
      active proctype S() { if :: c!1 :: skip fi; c!2 }
      active proctype R() { byte v; c?v; assert(v == 1) }`);
    expect(shown).toContain("chooses skip (line 2)");
  });

  test("keeps the one step that matters in the middle of a long run", async () => {
    const noise = (from: number) => Array.from({ length: 60 }, (_, at) => `noise = ${from + at}`).join("; ");
    const shown = await chartOf(`byte noise, x; init { ${noise(1)}; x = 7; ${noise(100)}; assert(x == 0) }`);
    expect(shown).toMatch(/60 steps left out, changing noise.*61 +1: x = 7.*60 steps left out/s);
  });

  test("does not fold the passes in which processes meet", async () => {
    const shown = await chartOf(`byte turn, n;
      active [2] proctype P() { do :: turn == _pid -> n++; assert(n < 6); turn = 1 - _pid od }`);
    expect(shown.match(/n\+\+/g)).toHaveLength(6);
  });
});

describe("users' text", () => {
  const model = modelOf('init { printf("\x1b[2J\u202e%c%c; <b>#1 %%%% x\\nloop", 7, 155); assert(false) }', {
    path: "a\x1b\nb.pml",
  });

  test.each(TRACE_VIEWS)("cannot steer the terminal under --trace %s", async (view) => {
    const report = buildReport(model, await verifyModel(model, {}));
    const lines = [...reportLines(report, view, { columns: 100, color: false })];
    expect(lines.join("")).toContain("a\\u001b\\nb.pml");
    expect(lines.join("")).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test("cannot end a line of Mermaid or bring markup into it", () => {
    const shown = show(scriptedTrace('init { printf("a; <b>#1 %%%%") }', "0"), "mermaid");
    expect(shown).toContain("Note over P0: prints #34;a#59; #60;b#62;#35;1 #37;#37;#34;\n");
  });

  test("cannot tell Mermaid to wrap", () => {
    const trace = scriptedTrace("chan nowrap = [1] of { bit }; init { nowrap!1; nowrap?1 }", "0 0");
    expect(show(trace, "mermaid")).toContain("P0->>P0: nowrap#58; 1\n");
  });
});

describe("a diagnostic", () => {
  function problems(text: string, columns = 100): string[] {
    const loaded = load(text);
    return problemLines(
      { ...EMPTY_REPORT, errors: loaded.kind === "refused" ? loaded.errors : [] },
      { columns, color: false },
    );
  }

  test("has its caret under the fault, after tabs and wide characters, and follows macros", () => {
    expect(problems("#define BUMP /* 漢 */\tnothing++\ninit {\n\tBUMP }").join("\n")).toMatchInlineSnapshot(`
      "model.pml:1:22: error: 'nothing' is not declared
          1 | #define BUMP /* 漢 */ nothing++
            |                       ^^^^^^^
      model.pml:3:2: note: in the macro 'BUMP', used here
          3 |  BUMP }
            |  ^^^^"
    `);
  });

  test("shows only the part of a long line that is around the fault", () => {
    const [, source, carets] = problems(`init { ${"skip; ".repeat(500)}nothing++; ${"skip; ".repeat(500)}}`, 60);
    expect(source.length).toBeLessThanOrEqual(60);
    expect(source.slice(carets.indexOf("^"), carets.length)).toBe("nothing");
  });
});

describe("a process that waits", () => {
  const told = (text: string, script = ""): string => show(scriptedTrace(text, script, "deadlock"), "none", 400);

  test.each(["go", "len(c) > 0", "_nr_pr > 1", "c?[1]"])("is held by provided (%s)", (clause) => {
    const text = `bool go; chan c = [1] of { bit }; active proctype P() provided (${clause}) { go = true }`;
    expect(told(text)).toContain("P is held by its provided clause at go = true (line 1), where ");
  });

  test("is not held by a provided clause that is true", () => {
    expect(told("bool go; active proctype P() provided (!go) { go }")).toContain("P waits for go (line 1)");
  });

  test("is named first if the limit on processes holds it", () => {
    const text = "active [254] proctype W() { false } init { run W() }";
    expect(told(text).split("\n")[2]).toBe("  init is held by the limit of 255 processes at run W() (line 1)");
  });

  test("has a long list of guards and values cut short", () => {
    const options = Array.from({ length: 200 }, (_, at) => `:: a[${at}]`).join(" ");
    const text = `bit a[200]; init { if ${options} fi }`;
    expect(told(text)).toMatch(/or a\[7\] and 192 more \(line 1\), where .* a\[7\] = 0 and 192 more\n/);
  });
});

test("a run step lists parameters, and the locals that are not 0", () => {
  const text = "proctype W(byte id) { byte a[9]; bool b; byte n = 2; chan c = [1] of { bit }; skip } init { run W(0) }";
  expect(show(scriptedTrace(text, "0"), "steps")).toContain("run W(0)  [id = 0, n = 2]");
});

test("a model's output is escaped like any text, apart from line ends and tabs", () => {
  const others = `${Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).join("")}😀`.replace(
    /[\n\t]/g,
    "",
  );
  expect(printableOutput(`\n\t${others}`)).toBe(`\n\t${printable(others)}`);
});
