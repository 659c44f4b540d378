import { describe, expect, test } from "vitest";
import { createStepper } from "../../src/compile/stepper/stepper";
import { Dialogue } from "../../src/report/text/dialogue";
import { isFailure, movesOf } from "../../src/trace/choices";
import { Random } from "../../src/trace/simulate/random";
import { Session } from "../../src/trace/simulate/session";
import { type Simulation, type SimulationOptions, simulate } from "../../src/trace/simulate/simulate";
import { noteChoice, Walk } from "../../src/trace/simulate/walk";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { render } from "../../tools/crosscheck/tree";
import { modelOf } from "../promela/loading";
import { useSandbox } from "../support/command";

function play(text: string, options: Partial<SimulationOptions> = {}): Simulation & { output: string } {
  const running = simulate(modelOf(text), { seed: 1, steps: 100, ...options });
  let output = "";
  for (let next = running.next(); ; next = running.next()) {
    if (next.done) return { ...next.value, output };
    output += next.value;
  }
}

const CHATTER = 'active [2] proctype P() { do :: printf("%d", _pid) od }';
const PIPELINE = `chan c = [3] of { int }; int n;
  proctype Reader() { int v; c?v; printf("%d ", v) }
  init { do :: n++; c!n :: _nr_pr < 4 -> run Reader() od }`;

test("steps made in place lead where the same steps, made on copies, do", () => {
  const kinds = new Set<string>();
  for (let seed = 1; seed <= 120; seed++) {
    const stepper = createStepper(modelOf(render(generateModel(seed, "spin"))));
    const start = stepper.initial();
    if (isFailure(start)) continue;
    const walk = new Walk(stepper, new Random(seed));
    const leg = walk.leg({ state: start, index: 0 }, 60, noteChoice);
    const moves = [...movesOf(stepper, start, { choices: leg.notes })];
    for (const { transition, partner } of moves) kinds.add(partner ? "rendezvous" : transition.action.kind);
    expect(moves.at(-1)?.failure !== undefined, `seed ${seed}`).toBe(leg.hasFailed);
    if (leg.hasFailed) continue;
    const end = moves.at(-1)?.next ?? start;
    expect(stepper.snapshot(leg.state), `seed ${seed}`).toEqual(stepper.snapshot(end));
    if (leg.hasEnded) expect(stepper.moves(end).moves, `seed ${seed}`).toEqual([]);
  }
  expect([...kinds]).toEqual(expect.arrayContaining(["rendezvous", "send", "receive", "run", "exit"]));
});

test("a seed decides the run", () => {
  expect(play(CHATTER, { seed: 5 })).toEqual(play(CHATTER, { seed: 5 }));
  expect(new Set([0, 1, 2, 2 ** 32].map((seed) => play(CHATTER, { seed }).output)).size).toBe(4);
});

test("processes get equal turns, whatever their number of options, and so do options", () => {
  const { output } = play(
    'active proctype One() { do :: printf("a") od } active proctype Two() { do :: printf("b") :: printf("c") od }',
    { steps: 20_000, maxTraceSteps: 0 },
  );
  const share = (letter: string): number => (output.split(letter).length - 1) / output.length;
  expect(["a", "b", "c"].map((letter) => Math.round(share(letter) * 20))).toEqual([10, 5, 5]);
});

test("a run heeds priorities and provided clauses, and times out only when nothing else can move", () => {
  const text = `byte n;
    active proctype Late() { timeout -> printf("t") }
    active proctype Never() provided (false) { end: printf("x") }
    active proctype Low() { printf("l") }
    active proctype High() priority 2 { printf("h"); printf("h") }`;
  for (let seed = 0; seed < 20; seed++) expect(play(text, { seed }).output).toBe("hhlt");
});

test.each([
  ["init { skip }", 100, "finished", 2],
  ["init { skip }", 2, "finished", 2],
  ["init { skip }", 0, "cut-off", 0],
  ["init { end: false }", 100, "finished", 0],
  ["init { skip; false }", 100, "deadlock", 1],
  ["init { assert(false); skip }", 100, "failure", 1],
  ["byte z; init { z = 1 / z }", 100, "failure", 1],
  ["byte z; init { byte y = 1 / z; skip }", 100, "failure", 0],
  ["byte x; init { d_step { do :: x++ od } }", 100, "cut-off", 100],
])("%s, within %i steps, ends as %s", (text, steps, end, length) => {
  for (const maxTraceSteps of [0, Infinity]) {
    expect(play(text, { steps, maxTraceSteps })).toMatchObject({ end, trace: { length } });
  }
});

test("the shortened trace of a long run is the end of the whole one", () => {
  const endless = PIPELINE.replace("init { do :: n++; c!n", "init { do :: nfull(c) -> n++; c!n");
  const whole = play(endless, { steps: 10_000 });
  const part = play(endless, { steps: 10_000, maxTraceSteps: 400 });
  expect(whole.end).toBe("cut-off");
  expect(part.output).toBe(whole.output);
  expect(whole.trace.steps.map(({ output }) => output ?? "").join("")).toBe(whole.output);
  expect(part.trace.steps[0].skipped?.steps).toBe(9900);
  expect(part.trace.steps.map(({ skipped, receives, ...step }) => step)).toEqual(whole.trace.steps.slice(-100));
  expect(part.trace.steps.flatMap(({ receives }) => receives ?? [])).toEqual(["c: 1238"]);
  expect(part.trace.messages).toEqual(whole.trace.messages.filter(({ step }) => step >= 9900));
});

describe("an interactive run", () => {
  function converse(...lines: string[]): string[] {
    const model = modelOf('byte x;\ninit { do\n:: x++\n:: printf("x is %d\\n", x)\n:: assert(x < 2) od }');
    const stepper = createStepper(model);
    const start = stepper.initial();
    if (isFailure(start)) throw new Error(start.message);
    const dialogue = new Dialogue(new Session(model, stepper, start, 1), "chart", { columns: 200, color: false });
    const answers = lines.map((line) => [...dialogue.answer(line)]);
    return [...(answers.at(-1) ?? []), ...dialogue.question()];
  }

  test("offers the moves, and tells what the chosen one did", () => {
    expect(converse("1")).toEqual([
      "  took init[0] line 3: x++  [x = 1]",
      "Step 2:",
      "   1) init[0] line 3: x++",
      '   2) init[0] line 4: printf("x is %d\\n", x)',
      "   3) init[0] line 5: assert(x < 2)",
    ]);
  });

  test("can be undone, past a failure and no further than the start", () => {
    expect(converse("1", "1", "3")).toContain("The run failed after 3 steps (seed 1).");
    expect(converse("1", "1", "3", "u 2", "2")).toContain("x is 1");
    expect(converse("1", "u 9", "s").slice(0, 3)).toEqual(["  x = 0", "  init[0] at line 2", "Step 1:"]);
  });

  test("takes random moves, and shows the run so far", () => {
    expect(converse("", "r 1")).toContain("Step 3:");
    expect(converse("1", "t")).toContain("     1   3: x++  x = 1");
  });

  test("fits the terminal, and leaves out a new process's blank locals", () => {
    const model = modelOf(`proctype W(int n) { byte a[9]; skip } init { run W(${"1 + ".repeat(20)}1) }`);
    const stepper = createStepper(model);
    const start = stepper.initial();
    if (isFailure(start)) throw new Error(start.message);
    const dialogue = new Dialogue(new Session(model, stepper, start, 1), "chart", { columns: 40, color: false });
    const lines = [...dialogue.question(), ...dialogue.answer("1")];
    expect(lines.filter((line) => line.length > 40)).toEqual([]);
    expect(lines.at(-1)).toBe("    [n = 21]");
  });

  test("answers nonsense without moving", () => {
    expect(converse("7").slice(0, 2)).toEqual(["There is no move 7.", "Step 1:"]);
    expect(converse("what")[0]).toMatch(/^Type a move's number/);
  });
});

describe("whorl simulate", () => {
  const { run, write } = useSandbox();

  test("prints the model's output, made harmless, and then the outcome", () => {
    write("hello.pml", 'init { printf("a\\tb%c[31m", 27) }');
    expect(run("whorl simulate hello.pml --seed 3")).toEqual({
      status: 0,
      output: "a\tb\\u001b[31m\n\nThe run reached a valid end after 2 steps (seed 3).\n",
    });
  });

  test("reads moves from standard input, and exits with 1 after a failure", () => {
    write("choice.pml", "init { if :: skip :: assert(false) fi }");
    const { status, output } = run("printf '1\\nu\\n2\\n' | whorl simulate choice.pml --interactive");
    expect(status).toBe(1);
    expect(output).toMatch(/The run failed after 1 step \(seed \d+\)\.\n$/);
  });

  test("stops when its reader leaves", () => {
    write("chatter.pml", CHATTER);
    expect(run("whorl simulate chatter.pml --steps 999999999999 | head -c 5").output).toMatch(/^[01]{5}$/);
  });
});
