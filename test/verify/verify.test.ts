import { describe, expect, it } from "vitest";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import { verifyModel } from "../../src/verify/verify";
import { check, modelOf } from "./support";

const BUSY = "bit t, done; active proctype Loop() { do :: t = 1 - t od }";

describe("verdicts", () => {
  it("decides more invariants than one pass has bits for", async () => {
    const formulas = Array.from({ length: 30 }, (_, n) => `ltl p${n} { [] (x != ${n}) }`).join("\n");
    const { verdicts } = await check(
      `byte x; active proctype P() { do :: x < 26 -> x++ :: else -> break od }\n${formulas}`,
    );
    for (let n = 0; n < 30; n++) expect(verdicts[`ltl:p${n}`], `p${n}`).toBe(n <= 26 ? "violated" : "holds");
  });

  it("counts a run-time error in a formula as its violation", async () => {
    const { verdicts } = await check(`byte a[2], i; active proctype P() { i = 2 }
      ltl safe { [] (a[i] == 0) } ltl live { [] <> (a[i] == 0) }`);
    expect(verdicts).toMatchObject({ assertions: "holds", "ltl:safe": "violated", "ltl:live": "violated" });
  });

  it("counts a run-time error in a claim's first values as its violation", async () => {
    const text = "byte x; active proctype P() { x++ } never { byte z = 1 / x; do :: z == 0 od }";
    const { verdicts, results } = await check(text);
    expect(verdicts).toEqual({ assertions: "holds", deadlock: "holds", never: "violated" });
    expect(confirmViolation(modelOf(text), "never", "none", results[2].verdict.run).kind).toBe("confirmed");
  });

  it("says when a check holds only up to a run-time error", async () => {
    const { first } = await check("byte z; active proctype P() { z = 1 / z; false }", { checks: ["deadlock"] });
    expect(first).toMatchObject({ verdict: { kind: "holds" }, notes: [expect.stringContaining("run-time error")] });
  });

  it("stores no more under fairness for a formula that holds without it", async () => {
    const text = `chan c[3] = [4] of { bit }; byte done; ltl f { <> (done == 3) }
      active [3] proctype S() { c[_pid]!0; c[_pid]!0; c[_pid]!0 }
      active [3] proctype R() { c[_pid - 3]?0; c[_pid - 3]?0; c[_pid - 3]?0; done++ }`;
    const [fair, plain] = await Promise.all(
      (["strong", "none"] as const).map((fairness) => check(text, { checks: ["ltl:f"], fairness })),
    );
    expect(fair.first).toMatchObject({ verdict: { kind: "holds" }, states: plain.first.states });
  });

  it("skips the remaining checks after a violation when asked to", async () => {
    const { results } = await check(`${BUSY} active proctype P() { assert(false) } ltl f { <> done }`, {
      failFast: true,
    });
    expect(results.map(({ verdict }) => verdict)).toMatchObject([{ kind: "violated" }, {}, { reason: "skipped" }]);
  });
});

describe("advice", () => {
  it.each([
    ["done = 1", "--fair weak"],
    ["t == 1 -> done = 1", "--fair strong"],
  ])("names the fairness under which '%s' comes about", async (body, flag) => {
    const { first } = await check(`${BUSY} active proctype Once() { ${body} } ltl f { <> done }`, {
      checks: ["ltl:f"],
    });
    expect(first.notes).toEqual([expect.stringMatching(new RegExp(`Once \\(pid 1\\).*holds with ${flag}`))]);
  });

  it("does not call a process starved whose d_step always fails", async () => {
    const text = `${BUSY} active proctype Once() { done = 1 }
      active proctype Broken() { byte a[1], i = 1; d_step { skip; a[i] = 1 } } ltl f { <> done }`;
    const { first } = await check(text, { checks: ["ltl:f"] });
    expect(first.notes).toEqual([expect.stringContaining("starved, here Once (pid 1): it holds")]);
  });

  it("does not blame starvation when a fair run fails too", async () => {
    const { first } = await check(`${BUSY} active proctype Once() { skip } ltl f { <> done }`, { checks: ["ltl:f"] });
    expect(first).toMatchObject({ verdict: { kind: "violated" }, notes: [] });
  });

  it.each(["[] (done -> t)", "[] (done -> <> t)"])("warns that the premise of %s never occurs", async (formula) => {
    expect((await check(`${BUSY} ltl f { ${formula} }`)).warnings).toMatchObject([
      { message: expect.stringMatching(/premise.*ltl:f/) },
    ]);
    expect((await check(`${BUSY} ltl f { ${formula.replace("done", "t")} }`)).warnings).toEqual([]);
  });

  it.each(["1 != 1", "t && 1 != 1", "!(t || 1 == 1)"])("does not warn of the constant premise %s", async (premise) => {
    const text = `${BUSY} ltl f { [] ((${premise}) -> t) } ltl g { [] ((${premise}) -> <> t) }`;
    expect((await check(text)).warnings).toEqual([]);
  });

  it("does not call a premise vacuous that comes after the formula is settled", async () => {
    const text = "bit a, b; active proctype P() { a = 1; skip; b = 1 } ltl f { [] (b -> once a) }";
    expect(await check(text)).toMatchObject({ verdicts: { "ltl:f": "holds" }, warnings: [] });
  });

  it("warns of a run that blocks at the process limit", async () => {
    const { warnings } = await check("proctype W() { end: false }\ninit { end: do :: run W() od }");
    expect(warnings).toMatchObject([{ line: 2, message: expect.stringContaining("255") }]);
  });

  it("lists what no run reaches, but only after a complete search", async () => {
    const text = "byte x; active proctype P() { if :: x == 0 -> assert(x == 1) :: x == 1 -> x = 7 fi }";
    expect((await check(text)).unreached?.map(({ text }) => text)).toEqual(["x == 1", "x = 7"]);
    expect((await check(text, { checks: ["assertions"] })).unreached).toBeUndefined();
  });
});

describe("atomic sequences too long for the stack", () => {
  it.each(["atomic", "d_step"])("runs a long %s to its end", async (keyword) => {
    const text = `int i; active proctype P() { ${keyword} { do :: i < 20000 -> i++ :: else -> break od; i++ }; assert(i != 20001) }`;
    for (const reduce of [false, true]) expect((await check(text, { reduce })).verdicts.assertions).toBe("violated");
  });

  it("keeps every exit of a long branching one", async () => {
    const text = "short i; active proctype P() { atomic { do :: i < 2999 -> i++ :: break od; skip }; end: false }";
    expect((await check(text, { reduce: false })).first.states).toBe(3001);
  });

  it.each(["atomic", "d_step"])("takes an endless %s for a run that never gets further", async (keyword) => {
    const model = modelOf(`byte n; bit began, done;
      active proctype P() { byte k; began = 1; ${keyword} { k = 1; do :: k++ od }; done = 1 }
      ltl begins { <> began } ltl ends { <> done }`);
    for (const reduce of [false, true]) {
      const { results } = await verifyModel(model, { reduce, fairness: "weak" });
      expect(results.map(({ verdict }) => verdict.kind)).toEqual(["holds", "holds", "holds", "violated"]);
      const { verdict } = results[3];
      expect(verdict.kind === "violated" && confirmViolation(model, "ltl:ends", "weak", verdict.run)).toMatchObject({
        kind: "confirmed",
      });
    }
  });

  it("stops a loop that never repeats at the memory limit, and keeps the verdicts so far", async () => {
    const { results } = await check(
      "int a, b; active proctype P() { assert(false); d_step { do :: a++; b = b + (a == 0) + (b < 0) od }; assert(b) }",
      { maxBytes: 2 << 20 },
    );
    expect(results.map(({ verdict }) => verdict)).toMatchObject([{ kind: "violated" }, { reason: "memory-limit" }]);
  });
});
