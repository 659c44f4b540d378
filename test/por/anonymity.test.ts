import { describe, expect, it } from "vitest";
import { buildSystem } from "../../src/ir/instance";
import { isAnonymous } from "../../src/por/ample/anonymity";
import { TRUE } from "../../src/por/ample/conditions";
import { planAmpleSets } from "../../src/por/ample/planner";
import { staysWithinLimits } from "../../src/por/ample/process-count";
import { Dice } from "../../tools/crosscheck/generate/dice";
import { check, modelOf } from "../verify/support";
import { type Behaviour, compareBehaviour, settingFor } from "./behaviour";

const fibonacci = (n: number, expected: number): string => `
  proctype F(byte n; chan back) {
    chan own = [1] of {int}; int a, b;
    if :: n < 2 -> back!n :: else -> run F(n - 1, own); own?a; run F(n - 2, own); own?b; back!a + b fi
  }
  init { chan own = [1] of {int}; int v; run F(${n}, own); own?v; assert(v == ${expected}) }`;

/** `First` has finished, and may linger, when `Second` starts. */
const calls = (first: string, second: string, after = "skip"): string => `
  byte x; bit done; chan kept; chan box = [1] of {chan};
  proctype First() { chan own = [1] of {bit}; ${first}; done = 1 }
  proctype Second() { chan own = [1] of {bit}; ${second} }
  proctype Main() { run First(); done; run Second(); ${after} }
  init { run Main() }`;

/** Short proctypes that start later ones, and share variables, a queue and their parent's channel. */
function nestedModel(seed: number): string {
  const dice = new Dice(seed);
  const statement = (): string => {
    const [g, n, c] = [dice.pick(["g0", "g1"]), dice.between(0, 1), dice.pick(["own", "up", "q"])];
    const simple = [`${g} = ${n}`, `${g} = 1 - ${g}`, `${g} == ${n}`, `assert(${g} == ${n})`, "x = 1 - x", "timeout"];
    const choices = [`if :: ${c}!${n} :: else fi`, `if :: ${c}?${g} :: skip fi`, `atomic { x = 1; ${g} == ${n} }`];
    return dice.pick([...simple, ...simple.slice(0, 2), ...choices, `${c}!${n}`, `${c}?x`]);
  };
  const body = (callees: readonly number[]): string => {
    const steps = callees.map((callee) => `run P${callee}(${dice.pick(["own", "up"])})`);
    for (const step of dice.several(1, 2, statement)) steps.splice(dice.between(0, steps.length), 0, step);
    return `chan own = [${dice.between(0, 1)}] of {bit}; bit x${dice.pick(["", "", " = g0"])}; ${steps.join("; ")}`;
  };
  const callees = [[dice.between(1, 3), dice.between(1, 3)], dice.several(0, 1, () => dice.between(2, 3)), [], []];
  return `bit g0, g1; chan q = [1] of {bit};
    ${callees.map((own, n) => `proctype P${n}(chan up) { ${body(own)} }`).join("\n")}
    init { run P0(q); ${dice.pick(["skip", "run P2(q)", "run P3(q)"])} }`;
}

/** Where each pid is at a deadlock does depend on who lingers. */
const withoutPids = (behaviour?: Behaviour): Set<string> =>
  new Set(behaviour?.facts.map((fact) => fact.replace(/ at .*/, "")));

const isNameless = (text: string): boolean => isAnonymous(modelOf(text), { observed: [], fair: false });

describe("anonymous processes", () => {
  it("makes recursion linear in the number of calls", async () => {
    const { first, verdicts } = await check(fibonacci(7, 13));
    expect(verdicts).toEqual({ assertions: "holds", deadlock: "holds" });
    expect(first.states).toBeLessThan(1000);
    expect((await check(fibonacci(7, 12))).verdicts.assertions).toBe("violated");
  });

  it.each([
    ["a pid", calls("skip", "assert(_pid == 2)")],
    ["the number of processes", calls("skip", "assert(_nr_pr == 3)")],
    ["a channel's number", calls("skip", "x = own; assert(x == 2)")],
    ["a channel in a variable", calls("kept = own", "kept!1; assert(len(own) == 1)")],
    ["a channel in a message", calls("box!own", "box?kept; kept!1; assert(len(own) == 1)")],
  ])("is not used if %s can tell", async (_, text) => {
    expect(isNameless(text)).toBe(false);
    expect((await check(text)).verdicts.assertions).toBe("violated");
  });

  it("keeps a race with a process that has only been seen at the pid of its rival", async () => {
    const text = `byte x;
      proctype Writer() { x = 1 }
      proctype Reader() { assert(x == 1) }
      proctype Main() { run Writer(); run Reader() }
      init { run Main() }`;
    const model = modelOf(text);
    const processes = [3, 2, 0, 1].map((processType, at) => ({ pid: Math.min(at, 2), processType, channelBase: 0 }));
    const system = buildSystem(model, { processes, domains: new Map() });
    const writer = system.processes[2];
    const rules = planAmpleSets(system, { observed: [], fair: false, hasClaim: false }).get(writer.key);
    expect(rules?.get(writer.type.final)?.condition).toBe(TRUE);
    expect(rules?.get(writer.type.start)?.condition).not.toBe(TRUE);
    expect((await check(text)).verdicts.assertions).toBe("violated");
  });

  it("does not multiply states by the order of starts", async () => {
    const { first, verdicts } = await check(`chan quiet = [0] of { bit }; byte sum;
      proctype Helper(byte k) { end: quiet?_; sum = sum + k; assert(sum < 99) }
      proctype Part(byte k) { run Helper(k); end: quiet?_ }
      init { byte k; atomic { for (k : 0 .. 10) { run Part(k) } } }`);
    expect(verdicts).toEqual({ assertions: "holds", deadlock: "holds" });
    expect(first.states).toBeLessThan(20);
  });

  it.each([
    ["with its own later copy", "byte x; proctype P() { x++; assert(x == 1); x-- } init { run P(); run P() }"],
    [
      "over an initial value",
      "byte x; proctype P() { byte y = x; assert(y == 0) } active proctype Q() { x = 1 } init { run P(); run P() }",
    ],
    [
      "over an initial value, the other way",
      "byte x; proctype P() { byte y = x; assert(y == 1) } init { run P(); run P() } active proctype Q() { x = 1 }",
    ],
    [
      "to wait first",
      "chan c = [0] of {bit}; proctype R() { end: c?_ } active proctype S() { if :: c!0 :: else -> assert(false) fi } init { run R(); run R() }",
    ],
    [
      "with a child that takes over at a rendezvous",
      "byte x; chan c = [0] of {byte}; proctype W() { c?x } proctype M() { atomic { run W(); c!1 } } active proctype R() { assert(x == 1) } init { run M() }",
    ],
    [
      "with a child that takes over on its parent's channel",
      "byte x; proctype W(chan c) { atomic { c?_; x = 1 } } proctype M() { chan c = [0] of {bit}; atomic { skip; run W(c); if :: c!1 :: else fi } } active proctype R() { assert(x == 1) } init { run M() }",
    ],
    [
      "with a grandchild",
      "byte x; proctype W() { x = 1 } proctype M() { run W() } proctype R() { assert(x == 0) } init { run R(); run M() }",
    ],
  ])("keeps a race %s", async (_, text) => {
    expect(isNameless(text)).toBe(true);
    expect((await check(text)).verdicts.assertions).toBe("violated");
  });

  it("keeps the traces, deadlocks and failures of random models", () => {
    let compared = 0;
    for (let seed = 1; seed <= 60; seed++) {
      const text = nestedModel(seed);
      expect(isNameless(text)).toBe(true);
      const comparison = compareBehaviour({ text, atoms: seed % 3 ? ["g0 == 1"] : [] }, settingFor(seed));
      if (!comparison) continue;
      compared++;
      expect(withoutPids(comparison.reduced), `seed ${seed}\n${text}`).toEqual(withoutPids(comparison.full));
    }
    expect(compared).toBeGreaterThan(50);
  }, 60_000);

  it.each([
    [true, fibonacci(10, 55)],
    [false, fibonacci(11, 89)],
    [true, "proctype P() { skip } init { byte i; for (i : 1 .. 254) { run P() } }"],
    [false, "proctype P() { skip } init { byte i; for (i : 1 .. 255) { run P() } }"],
    [true, `proctype P() { skip } init { if ${":: run P(); run P() ".repeat(200)} fi }`],
    [true, "proctype P() { skip } init { chan c[250] = [1] of {bit}; byte i; for (i : 1 .. 250) { run P() } }"],
    [false, "proctype P() { skip } init { do :: run P() :: break od }"],
    [false, "byte n; proctype P() { n = 0 } init { do :: n < 2 -> n++; run P() od }"],
    [false, "chan c = [1] of {byte}; proctype P() { c!0 } init { byte i; do :: i < 2 -> run P(); i++; c?i od }"],
    [false, "proctype P(byte n) { if :: n >= 0 -> run P(n - 1) :: else fi } init { run P(3) }"],
    [false, "proctype P() { chan c[100] = [1] of {bit}; skip } init { run P(); run P(); run P() }"],
  ])("knows whether pids and channels are sure to last: %s, %#", (lasts, text) => {
    expect(staysWithinLimits(modelOf(text))).toBe(lasts);
  });
});
