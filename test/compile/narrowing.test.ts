import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { guessDomain } from "../../src/compile/bounds/domains";
import { Evidence } from "../../src/compile/bounds/evidence";
import { truncate } from "../../src/ir/expression";
import { VariableTable } from "../../src/system/variable";
import { check } from "../verify/support";

const WIDE = { reduce: false, tuning: { narrowFrom: Number.POSITIVE_INFINITY } };
const NARROW = { reduce: false, tuning: { narrowFrom: 0 } };
/** Makes sampling walks end early, so that what follows `GATE` comes as a surprise. */
const GATE = "do :: gate < 40 -> goto out :: gate < 40 -> gate++ :: else -> break od";

describe("a narrowed layout", () => {
  it("holds every value that was seen", () => {
    const types = [
      { name: "byte", bits: 8, signed: false },
      { name: "short", bits: 16, signed: true },
      { name: "int", bits: 32, signed: true },
      { name: "unsigned", bits: 31, signed: false },
    ] as const;
    const values = fc.array(fc.oneof(fc.integer({ min: -3, max: 9 }), fc.integer()), { minLength: 1, maxLength: 4 });
    const holds = fc.property(
      fc.constantFrom(...types),
      values,
      fc.nat(4),
      fc.boolean(),
      (type, seen, spare, alike) => {
        const cell = new VariableTable().declare({ name: "c", alike, type });
        const { low, high } = guessDomain(cell, new Set(seen), spare);
        return seen.every((value) => truncate(value - low, { ...type, signed: false }) <= high - low);
      },
    );
    fc.assert(holds, { seed: 1, numRuns: 2000 });
  });

  it("remembers a counter's values in bounded space", () => {
    const type = { name: "unsigned", bits: 20, signed: false } as const;
    const cell = new VariableTable().declare({ name: "c", alike: false, type });
    const evidence = new Evidence();
    for (let value = 5; value <= 100_000; value++) evidence.add(cell, value);
    const kept = evidence.of(cell) ?? new Set();
    expect(kept.size).toBeLessThanOrEqual(512);
    expect(guessDomain(cell, kept, 0)).toEqual({ low: 5, high: 100_000 });
  });

  it("makes room for all likely values once one of them has come", async () => {
    const text = `byte gate, a, b, c; bit bits[54];
      active proctype P() {
        ${GATE};
        d_step { a = (a + 1) % 200 }; d_step { b = (b + 1) % 200 }; d_step { c = (c + 1) % 200 };
        out: bits[gate] = 1
      }`;
    const { first, sources } = await check(text, NARROW);
    expect([first.verdict.kind, sources.length]).toEqual(["holds", 2]);
  });

  it("spends two bits on a byte that holds 0, 1, 2 or 255", async () => {
    const options = "do :: a[i] = 255 :: a[i] = 2 :: a[i] = 1 :: i < 2 -> i++ od";
    const text = `byte a[12], i; active proctype P() { ${options} }`;
    const [wide, narrow] = [(await check(text, WIDE)).first, (await check(text, NARROW)).first];
    expect([wide.stateBytes, narrow.stateBytes, narrow.states]).toEqual([16, 4, wide.states]);
  });

  it.each([
    ["a large value", "x = gate << 24; assert(x >> 24 == 40)"],
    ["a negative value", "x = -gate << 24; assert(x >> 24 == -40)"],
    ["a longer queue", "c!gate; c!gate + 1; c!gate + 2; c?x; c?x; c?x; assert(x == 42)"],
    ["another channel", "which = d; which!7; d?x; assert(x == 7)"],
    ["more processes", "run W(1); run W(gate); run W(3)"],
  ])("starts again when it meets %s", async (_, surprise) => {
    const text = `chan c = [3] of { int }, d = [1] of { int }; byte gate; int x; proctype W(byte n) { x = x + n * n }
      init { chan which = c; run W(0); ${GATE}; ${surprise}; out: skip }`;
    const [wide, narrow] = [await check(text, WIDE), await check(text, NARROW)];
    expect(narrow.sources.length).toBeGreaterThan(1);
    expect([narrow.verdicts, narrow.first.states]).toEqual([wide.verdicts, wide.first.states]);
  });

  it("expects a counter to reach the end of the array that it indexes", async () => {
    const text = `byte gate, at; bit isLast[30];
      active proctype P() {
        isLast[29] = 1; ${GATE};
        do :: !isLast[at] -> at++ :: else -> break od;
      out: }`;
    const { verdicts, sources } = await check(text, NARROW);
    expect([verdicts.assertions, sources.length]).toEqual(["holds", 1]);
  });

  it("compiles once for processes that a loop starts", async () => {
    const { sources } = await check(
      `proctype A() { end: false } proctype B() { end: false }
      init { byte i; for (i : 1 .. 7) { run A() }; run B() }`,
      NARROW,
    );
    expect(sources).toHaveLength(1);
  });

  it("is not needed for a small search, however its proctypes call one another", async () => {
    const call = (callee: number): string => `run F${callee}(own); own?0;`;
    const callers = [0, 1, 2, 3, 4, 5].map(
      (n) => `proctype F${n}(chan back) { chan own = [0] of {bit}; ${call(n + 1).repeat(n % 3 ? 1 : 2)} back!0 }`,
    );
    const { verdicts, sources } = await check(`${callers.join("\n")} proctype F6(chan back) { back!0 }
      init { chan own = [0] of {bit}; ${call(0)} }`);
    expect([verdicts, sources]).toEqual([{ assertions: "holds", deadlock: "holds" }, []]);
  });
});
