import { describe, expect, test } from "vitest";
import { buildTrace } from "../../src/trace/build";
import type { Change, Trace } from "../../src/trace/trace";
import { modelOf } from "../promela/loading";
import { scriptedTrace } from "./runs";

const brief = (changes: readonly Change[]): string[] => changes.map(({ name, value }) => `${name}=${value}`);
const deliveries = ({ messages }: Trace): unknown[] =>
  messages.map(({ text, step, received }) => [text, step, received]);

describe("an mtype name in a field of another type", () => {
  const texts = (body: string, script: string): string[] =>
    scriptedTrace(
      `mtype = { nak, ack }; chan c = [4] of { byte, byte }; chan meet = [0] of { byte }; ${body}`,
      script,
    ).messages.map(({ text }) => text);

  test("is shown by name, and an equal number is not", () => {
    expect(texts("init { mtype m = nak; c!ack,1; c!1,(ack); c ! ack(1); c!m,2 }", "0 0 0 0")).toEqual([
      "ack, 1",
      "1, ack",
      "ack, 1",
      "nak, 2",
    ]);
  });

  test("keeps its name when it is passed on, until its variable is assigned", () => {
    const relay = "active proctype Relay() { byte b; meet?b; c!b,0; c?b,_; c!0,b; b = 1; c!b,0 }";
    expect(texts(`${relay} init { meet!ack }`, "1 0 0 0 0 0")).toEqual(["ack", "ack, 0", "0, ack", "1, 0"]);
  });
});

describe("steps", () => {
  test("name values as the model does", () => {
    const { steps, initial } = scriptedTrace(
      `mtype:fruit = { apple, pear }; typedef Box { mtype:fruit item[2] }
       Box box; bool done; chan line = [1] of { byte }; short low;
       active proctype P() { chan out; box.item[1] = pear; done = true; out = line; out!7; low = -2 }`,
      "0 0 0 0 0 0",
    );
    expect(brief(initial)).toEqual([
      "box.item[0]=0",
      "box.item[1]=0",
      "done=false",
      "low=0",
      "out=unset",
      "line=empty",
    ]);
    expect(steps.map(({ changes }) => brief(changes))).toEqual([
      ["box.item[1]=pear"],
      ["done=true"],
      ["out=line"],
      ["line=[7]"],
      ["low=-2"],
      [],
    ]);
    expect(steps[5]).toMatchObject({ exit: true, text: "(exits)" });
  });

  test("tell of an assignment that changes nothing", () => {
    const { steps } = scriptedTrace("byte a[2]; active proctype P() { a[_pid + 1] = 256 }", "0");
    expect(steps[0]).toMatchObject({ changes: [], rewrites: { name: "a[1]", value: "0" } });
  });

  test("carry what is printed", () => {
    const { steps } = scriptedTrace(
      `mtype = { on }; active proctype P() { printf("%d|%3d|%-3d|%03d|%x|%o|%u|%c|%e|%%\\n", -1, 2, 3, -4, 255, 8, -1, 'A', on) }`,
      "0",
    );
    expect(steps[0].output).toBe("-1|  2|3  |-04|ff|10|4294967295|A|on|%\n");
  });

  test("label processes by pid only where there are several of a kind", () => {
    const { processes } = scriptedTrace("proctype W() { skip } init { run W(); run W() }", "0 0");
    expect(processes.map(({ label }) => label)).toEqual(["init", "W[1]", "W[2]"]);
  });
});

describe("messages", () => {
  test("a rendezvous is one message, with its fields' names", () => {
    const { messages, steps } = scriptedTrace(
      `mtype = { hello }; typedef Pair { byte a; bool b } chan c = [0] of { mtype, Pair };
       active proctype S() { Pair p; c!hello,p } active proctype R() { Pair q; c?hello,q }`,
      "0",
    );
    expect(messages).toEqual([
      { step: 0, received: 0, channel: "c", from: "S", fromPid: 0, to: "R", toPid: 1, text: "hello, {a: 0, b: false}" },
    ]);
    expect(steps[0].partner).toMatchObject({ pid: 1, process: "R", line: 2 });
  });

  test("are paired under sorted sends, random receives, peeks and truncation", () => {
    const trace = scriptedTrace(
      "chan c = [4] of { byte }; active proctype P() { c!!257; c!!3; c!!3; c!!2; c?<1>; c??3; c?1 }",
      "0 0 0 0 0 0 0",
    );
    expect(deliveries(trace)).toEqual([
      ["1", 0, 6],
      ["3", 1, 5],
      ["3", 2, null],
      ["2", 3, null],
    ]);
  });

  test("leave with a channel's owner, whose successor gets the same number", () => {
    const trace = scriptedTrace(
      `proctype W(bit reads) { chan own = [1] of { byte }; own!5; if :: reads -> own?5 :: else fi }
       init { run W(0); _nr_pr == 1; run W(1) }`,
      "0 1 1 1 0 0 1 1 1",
    );
    expect(deliveries(trace)).toEqual([
      ["5", 1, null],
      ["5", 6, 8],
    ]);
  });
});

describe("a step limit", () => {
  const text = "int n; chan c = [1] of { int }; active proctype P() { do :: n++; c!n; c?_ od }";
  const script = `${"0 ".repeat(500)}| ${"0 ".repeat(499)}`;

  test("keeps the start, the end and the start of the cycle, as they are in the whole trace", () => {
    const whole = scriptedTrace(text, script);
    const part = scriptedTrace(text, script, undefined, 40);
    expect(part.steps).toHaveLength(40);
    expect(part.steps.map(({ index }) => index)).toEqual(expect.arrayContaining([0, 499, 500, 998]));
    for (const { skipped, role, ...step } of part.steps)
      expect(step).toEqual({ ...whole.steps[step.index], role: undefined });
    expect(whole.messages).toEqual(expect.arrayContaining([...part.messages]));
  });

  test("accounts for what it leaves out", () => {
    const { steps } = scriptedTrace(text, script, undefined, 40);
    const gaps = steps.flatMap(({ skipped }) => skipped ?? []);
    expect(gaps.map((gap) => gap.steps)).toEqual([480, 479]);
    expect(brief(gaps[0].changes)).toContain("n=164");
  });
});

describe("explanations", () => {
  test("give an assertion's values, with the indices worked out", () => {
    const { explanation } = scriptedTrace(
      "byte a[3] = 4;\nactive proctype P() { byte i = 1;\n  assert(a[i + 1] < i) }",
      "0",
      "assertions",
    );
    expect(explanation).toMatchObject({
      summary: "In P (pid 0), assert(a[i + 1] < i) fails.",
      at: { line: 3, column: 3 },
      values: [
        { name: "a[2]", value: "4" },
        { name: "i", value: "1" },
      ],
    });
  });

  test("give the cause of a run-time error", () => {
    const { explanation } = scriptedTrace("byte a[3], i = 3; active proctype P() { a[i] = 1 }", "0", "assertions");
    expect(explanation.summary).toContain("index 3 is out of bounds");
    expect(explanation.values).toEqual([{ name: "i", value: "3" }]);
  });

  test("cover an initial value that cannot be computed", () => {
    const model = modelOf("byte zero; active proctype P() { byte x = 1 / zero; skip }");
    expect(buildTrace(model, { choices: [] }, { check: "assertions" }).explanation.summary).toMatch(
      /initial value.*zero/,
    );
  });

  test("say what each process waits for in a deadlock", () => {
    const { explanation } = scriptedTrace(
      `chan c = [1] of { byte }; bool go;
       active proctype A() { c!1; if :: c!2 :: go fi }
       active proctype B() { end: c?9 }
       active proctype C() { skip }`,
      "0 2 2",
      "deadlock",
    );
    const full = { name: "c", value: "[1] (full)" };
    expect(explanation.waiting).toMatchObject([
      { process: "A", status: "blocked", text: "c!2 or go", values: [full, { name: "go", value: "false" }] },
      { process: "B", status: "resting", line: 3, values: [full] },
    ]);
  });

  test("follow a formula's conditions through the cycle, and name who is passed over", () => {
    const { explanation } = scriptedTrace(
      `bit x; bool done; active proctype A() { do :: x = 1 - x od } active proctype B() { done = true }
       ltl p { [] (x == 1 -> <> done) }`,
      "| 0 0",
      "ltl:p",
    );
    expect(explanation.atoms).toEqual([
      { name: "x == 1", value: "true and false in turn" },
      { name: "done", value: "false for ever" },
    ]);
    expect(explanation.waiting).toMatchObject([{ process: "B", status: "passed-over" }]);
  });

  test.each([
    ["d_step { skip; a[i] = 1 }", "blocked"],
    ["atomic { skip; if :: a[i] = 1 :: i = 0 fi }", "passed-over"],
    ["atomic { skip; do :: n++ od }", "passed-over"],
  ])("count a process at '%s' as %s, as a fair search does", (statement, status) => {
    const text = `bit x; active proctype A() { do :: x = 1 - x od }
      active proctype B() { byte a[1], i = 1; int n; ${statement} } ltl p { <> (x == 2) }`;
    expect(scriptedTrace(text, "| 0 0", "ltl:p").explanation.waiting).toMatchObject([{ process: "B", status }]);
  });

  test("say so when a formula fails by a run-time error", () => {
    const text = "byte a[1], i; active proctype P() { i = 1 } ltl p { a[i] == 0 U i == 1 }";
    expect(scriptedTrace(text, "0", "ltl:p").explanation.summary).toContain("'a[i] == 0' is a run-time error");
  });

  test("give the values that a formula sees, not those inside an endless atomic sequence", () => {
    const text = "byte x; active proctype P() { x = 1; atomic { x = 2; do :: x = 3 od } } ltl p { <> (x == 3) }";
    const { explanation } = scriptedTrace(text, "0 0 0 | 0", "ltl:p");
    expect(explanation.values).toEqual([{ name: "x", value: "1" }]);
    expect(explanation.atoms).toEqual([{ name: "x == 3", value: "false for ever" }]);
  });
});

describe("what the user wrote", () => {
  const texts = (text: string, script: string): string[] => scriptedTrace(text, script).steps.map((step) => step.text);

  test("names an mtype constant wherever it stands in a send", () => {
    const text = "mtype = { ack }; chan c[2] = [1] of { byte, byte }; init { c[!0]!(c[0]?[1,2] -> 1 : 0),ack }";
    expect(scriptedTrace(text, "0").messages[0].text).toBe("0, ack");
  });

  test("keeps true and skip where macros define them as their numbers", () => {
    const text =
      "#define true 1\n#define skip 1\n#define false 2\nbyte x; inline f(v) { x = v } init { skip; f(true); x = false }";
    expect(texts(text, "0 0 0")).toEqual(["skip", "x = true", "x = 2"]);
  });

  test.each([
    ["if :: x = 1 fi", "if"],
    ["select (x : 1 .. 2)", "select"],
  ])("names the step that leaves %s", (statement, word) => {
    expect(texts(`byte x; init { atomic { ${statement} }; x = 3 }`, "0 0")).toEqual(["x = 1", `(end of ${word})`]);
  });
});
