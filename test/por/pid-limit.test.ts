import { describe, expect, it } from "vitest";
import { check } from "../verify/support";

const CALLS = "do :: run Call(back); back?_ :: break od";
const callOf = (body: string): string => `proctype Call(chan back) { ${body} }`;

describe("a loop that may start processes without end", () => {
  it("is decided in a few states if a blocked run only ever waits for a removal", async () => {
    const { verdicts, results } = await check(`byte busy;
      ${callOf("busy++; assert(busy <= 1); busy--; back!0")}
      proctype Caller() { chan back = [1] of {bit}; do :: atomic { skip; run Call(back) }; back?_ :: break od }
      proctype Idle() { end: false }
      init { atomic { run Caller(); run Idle() } }`);
    expect(verdicts).toEqual({ assertions: "holds", deadlock: "holds" });
    expect(results[1].states).toBeLessThan(50);
  });

  it("deadlocks if a call within a call finds the pids used up, and says why", async () => {
    const { verdicts, results } = await check(`proctype Inner(chan back) { back!0 }
      ${callOf("run Inner(back)")}
      init { chan back = [1] of {bit}; ${CALLS} }`);
    expect(verdicts).toEqual({ assertions: "holds", deadlock: "violated" });
    expect(results[1].notes?.join()).toContain("no limit of 255 processes");
  });

  it("finds that deadlock in a loop with a long body too", async () => {
    const { first } = await check(
      `proctype Inner(chan back) { back!0 } ${callOf("run Inner(back)")}
      init { chan back = [1] of {bit}; byte i; do :: run Call(back); back?_; for (i : 1 .. 10) { skip } od }`,
      { checks: ["deadlock"] },
    );
    expect(first.notes?.join()).toContain("no limit of 255 processes");
  });

  it("fails if the finished processes that have channels use those up", async () => {
    const { verdicts, first } = await check(`proctype Plain(chan back) { back!0 }
      ${callOf("chan own[3] = [1] of {bit}; back!0")}
      init { chan back = [1] of {bit}; do :: run Call(back); back?_; run Plain(back); back?_; run Plain(back); back?_; run Plain(back); back?_ od }`);
    expect(verdicts).toEqual({ assertions: "violated", deadlock: "holds" });
    expect(first.notes?.join()).toContain("255 channels");
  });

  it("says that only the limit stands in the way of a proof", async () => {
    const text = `bit late; ${callOf("assert(!late); back!0")} proctype Other(chan back) { back!0 }
      init { chan back = [1] of {bit}; do :: run Call(back); back?_ :: run Other(back); back?_ :: timeout -> late = 1; break od }`;
    const stop = new AbortController();
    const onProgress = ({ states }) => states > 200 && stop.abort();
    const { first } = await check(text, { checks: ["assertions"], signal: stop.signal, onProgress });
    expect(first.verdict).toEqual({ kind: "inconclusive", reason: "cancelled" });
    expect(first.notes[0]).toContain("Finished processes may use them up");
  });

  it("keeps the short counterexample of a fault that needs no limit", async () => {
    const { first } = await check(`byte calls; ${callOf("calls++; assert(calls < 3); back!0")}
      init { chan back = [1] of {bit}; ${CALLS} }`);
    expect(first.verdict.kind === "violated" && first.verdict.run.choices.length).toBeLessThan(25);
  });
});
