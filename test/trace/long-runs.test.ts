import { describe, expect, test, vi } from "vitest";
import { attempt, checkpoint, Interrupted, type LimitReason, withinWork } from "../../src/base/limits";
import { sharedStepper } from "../../src/compile/stepper/stepper";
import type { Run, StepState } from "../../src/compile/stepper/types";
import { traceLines } from "../../src/report/text/trace-view";
import { abridge, BRIEF_STEPS } from "../../src/trace/abridge";
import { buildTrace, buildTraces } from "../../src/trace/build";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import { simulate } from "../../src/trace/simulate/simulate";
import { stateAfter } from "../../src/trace/state";
import type { Trace } from "../../src/trace/trace";
import { modelOf } from "../promela/loading";
import { foundRun, scriptedRun } from "./runs";

function show(trace: Trace, view: "chart" | "mermaid" = "chart"): string {
  return [...traceLines(trace, view, { columns: 120, color: false })].join("\n");
}

describe("a trace with gaps", () => {
  const model = modelOf(`chan c = [3] of { byte }; byte sum;
    proctype Giver(byte n) { chan own = [1] of { byte }; own ! n; c ! n }
    proctype Taker() { byte got; c ? got; sum = sum + got }
    init { byte i; c ! 99; do :: i < 12 -> i++; run Giver(i); _nr_pr == 1; run Taker(); _nr_pr == 1 :: else -> assert(false) od }`);
  const valuesAt = (trace: Trace, count: number): unknown =>
    [...stateAfter(trace, count).processes]
      .flatMap(([pid, { process, locals }]) => [...locals.values()].map((one) => [pid, process, one.name, one.value]))
      .concat([...stateAfter(trace, count).shared.values()].map(({ name, value }) => [name, value]))
      .sort();

  test("has the whole trace's values, messages and counts, however it was shortened", async () => {
    const run = await foundRun(model, "assertions");
    const whole = buildTrace(model, run);
    for (let maxSteps = 4; maxSteps < whole.length; maxSteps += 12) {
      const built = buildTrace(model, run, { maxSteps });
      const isKept = (index: number | null): boolean => built.steps.some((step) => step.index === index);
      const sends = whole.messages.filter(({ step }) => !isKept(step)).length;
      for (const part of [built, abridge(whole, maxSteps), abridge(abridge(whole, maxSteps + 20), maxSteps)]) {
        expect(part.steps.flatMap(({ skipped }) => (skipped ? [[skipped.steps, skipped.messages]] : []))).toEqual([
          [whole.length - maxSteps / 2, sends],
        ]);
        expect(part.messages).toEqual(whole.messages.filter(({ step, received }) => isKept(step) || isKept(received)));
        for (const count of [maxSteps / 4 + 1, maxSteps / 2]) {
          expect(valuesAt(part, count)).toEqual(valuesAt(whole, part.steps[count - 1].index + 1));
        }
      }
    }
  });

  test("says in every view that a message is left out, also after the last row", () => {
    const quiet = modelOf(`chan c = [0] of { byte };
      active proctype Boss() { c ! 1; c ? _; c ? _ }
      active proctype Worker() { byte n; c ? _; n++; n++; n++; c ! 2; n++; n++; n++; c ? _ }`);
    const trace = buildTrace(quiet, scriptedRun(quiet, "0 1 1 1 1 1 1 1"), { check: "deadlock", maxSteps: 4 });
    for (const view of ["chart", "mermaid"] as const) {
      expect(show(trace, view)).toContain("7 steps left out, with 1 message");
    }
  });
});

test("a shared stepper forgets a step in which it was interrupted", () => {
  const model = modelOf("byte a[2], i = 2; active proctype P() { a[i] == 0 } active proctype Q() { i = 0 }");
  const stepper = sharedStepper(model);
  const start = stepper.initial() as StepState;
  const cutShort = withinWork(0, () => {
    checkpoint(999);
    return stepper.moves(start, 1);
  });
  expect(cutShort).toBeUndefined();
  const failure = stepper.walk(start, (walker) => walker.step(0, 0, [{ pid: 0, fraction: 0 }]) && walker.hasFailed);
  expect(failure).toBe(true);
});

describe("a long run under limits", () => {
  const model = modelOf(`int x; init { do :: x < 70000 -> x++ :: else -> break od; assert(x == 0) }`);
  const [guard, increment] = scriptedRun(model, "0 0").choices;
  const lastTwo = [...model.processTypes[0].transitions]
    .filter(({ text }) => /^(else|assert)/.test(text))
    .sort((a, b) => b.text.localeCompare(a.text))
    .map(({ id }) => ({ pid: 0, transition: id }));
  const run: Run = { choices: [...Array(70_000).fill([guard, increment]).flat(), ...lastTwo] };
  const request = { run, check: "assertions" };

  let now = performance.now() + 60_000;
  /** Lets the work notice a limit at its nth look, which comes after a fixed amount of work. */
  function limited<Result>(reason: LimitReason, looks: number, work: () => Result): Result | Interrupted {
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
    let left = looks;
    try {
      return attempt(() => (--left < 0 ? reason : undefined), work);
    } finally {
      clock.mockRestore();
    }
  }

  test.each([
    ["memory-limit", { room: () => 2 ** 20 }, "The memory limit allowed only part of the run's 140,002 steps"],
    ["time-limit", { deadline: 0 }, "The time limit allowed only part of the run's 140,002 steps"],
  ])("keeps its ends and its explanation at the %s", (limit, allowance, sentence) => {
    const [trace] = buildTraces(model, [request], allowance);
    expect(trace).toMatchObject({ limit, length: 140_002, explanation: { values: [{ name: "x", value: "70000" }] } });
    expect(trace.steps).toHaveLength(BRIEF_STEPS / 2);
    expect(show(trace)).toContain(sentence);
  });

  test("is whole if there is room", () => {
    const [trace] = buildTraces(model, [request], { room: () => 2 ** 26 });
    expect([trace.steps.length, trace.limit]).toEqual([140_002, undefined]);
  });

  test("keeps its start when it is interrupted, and costs a shorter run nothing", () => {
    const short = { run: { choices: [guard, increment] } };
    const [long, other] = limited("cancelled", 100, () => buildTraces(model, [request, short])) as Trace[];
    expect([other.steps.length, other.limit]).toEqual([2, undefined]);
    expect(long).toMatchObject({ limit: "cancelled", length: 140_002 });
    expect(long.steps.length).toBeLessThan(5000);
    expect(show(long)).toContain("An interruption stopped the description of the run before its end.");
    expect(show(long)).toMatch(/steps left out$/);
  });

  test("keeps its ends and its explanation when it is interrupted after a first pass", () => {
    const [trace] = limited("cancelled", 400, () => buildTraces(model, [request])) as Trace[];
    expect(trace).toMatchObject({ limit: "cancelled", explanation: { values: [{ name: "x", value: "70000" }] } });
    expect(trace.steps).toHaveLength(500);
  });

  test("can be interrupted while it is confirmed", () => {
    const confirm = (): unknown => confirmViolation(model, "assertions", "none", run);
    expect(limited("time-limit", 30, confirm)).toBeInstanceOf(Interrupted);
    expect(confirm()).toEqual({ kind: "confirmed" });
  });

  test("of a simulation keeps its end if the whole does not fit", () => {
    const { value } = simulate(model, { seed: 1, steps: 10 ** 6, room: () => 2 ** 20 }).next();
    expect(value).toMatchObject({ end: "failure", trace: { limit: "memory-limit", length: 140_002 } });
  });
});
