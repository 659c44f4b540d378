import { expect, it, vi } from "vitest";
import { mayRunOutOfPids } from "../../src/por/ample/anonymity";
import { Dice } from "../../tools/crosscheck/generate/dice";
import { check, modelOf } from "../verify/support";

// With so few pids the plain search ends, and most models use them up.
vi.mock("../../src/ir/model", async (original) => ({ ...(await original()), MAX_PROCESSES: 5, MAX_CHANNELS: 5 }));

const [FIRST, MODELS] = (process.env.SEEDS ?? "1,30").split(",").map(Number);

/** Loops that call children, wait for them or not, and may do so inside an atomic sequence or beside other options. */
function callingModel(seed: number): string {
  const dice = new Dice(seed);
  const [g, n] = [() => dice.pick(["g0", "g1"]), () => dice.between(0, 1)];
  const plain = (): string =>
    dice.pick([`${g()} = ${n()}`, "g0 = 1 - g0", "skip", "skip", `assert(!inside)`, `if :: ${g()} :: skip fi`]);
  const call = (callees: readonly string[]): string => {
    const run = `run ${dice.pick(callees)}(own)`;
    const start = dice.pick([
      ...[run, run, run, `atomic { ${run}; ${plain()} }`, `atomic { inside = 1; ${run}; inside = 0 }`],
      ...[`end${dice.between(0, 1e6)}: ${run}`, `if :: ${run} :: ${g()} == ${n()} -> run Leaf(own) fi`],
      dice.pick([run, `if :: ${run} :: else -> g1 = 1; ${run} fi`, `if :: ${run} :: timeout -> g1 = 1; ${run} fi`]),
    ]);
    return `${plain()}; ${start}; ${dice.pick(["own?_", "own?_", "own?_", `own?${g()}`])}`;
  };
  const reply = (): string => dice.pick(["up!0", "up!1", `atomic { up!1; ${plain()} }`, `up!0; ${plain()}`]);
  const channel = `chan own = [${n()}] of {bit}`;
  const loop = (callees: readonly string[]): string =>
    dice.pick([
      `do :: ${call(callees)} od`,
      `do :: ${call(callees)} :: break od`,
      `${call(callees)}; do :: ${call(callees)} :: g0 -> break od`,
    ]);
  const starts = dice
    .pick([["Main"], ["Main", "Other"], ["Other", "Main"], ["Main", "Main"]])
    .map((name) => `run ${name}()`);
  return `bit g0, g1, inside;
    proctype Leaf(chan up) { ${dice.pick(["", "", "chan own = [1] of {bit};", "chan own[2] = [1] of {bit};"])} ${plain()}; ${reply()} }
    proctype Middle(chan up) { ${channel}; ${call(["Leaf"])}; ${reply()} }
    proctype Main() { ${channel}; ${loop(dice.pick([["Leaf"], ["Leaf", "Middle"]]))} }
    proctype Other() { ${dice.pick([plain(), `end: ${g()} == 1; ${plain()}`, "end: do :: assert(!inside) od"])} }
    ${dice.pick([`init { ${starts.join("; ")} }`, `init { atomic { ${starts.join("; ")} } }`, `init { ${channel}; run Other(); ${loop(["Leaf", "Middle"])} }`])}
    ltl outside { [] (${dice.pick(["!inside", "!inside", "!g1", "!(g0 && g1)"])}) }`;
}

const LEAF = "bit inside, seen; chan back = [1] of {bit}; proctype Leaf() { back!0 }";

it.each([
  [
    "ends an atomic sequence, which goes on later",
    "assertions",
    `active proctype Main() { do :: atomic { inside = 1; run Leaf(); inside = 0 }; assert(!seen); back?_ od }
     active proctype Other() { end: inside -> seen = 1 }`,
  ],
  ["lets an else happen", "assertions", "init { do :: if :: run Leaf() :: else -> assert(false) fi; back?_ od }"],
  [
    "keeps a rival from starting its child",
    "assertions",
    `proctype Idle() { end: false } proctype Bad() { assert(false) }
     active proctype One() { skip; run Bad() } active proctype Greedy() { end: do :: run Idle() od }
     active proctype Other() { end: do :: run Idle() od }`,
  ],
  [
    "waits for a late child of init",
    "deadlock",
    `proctype Idle() { end: false } proctype Main() { do :: run Leaf(); back?_ od } init { run Main(); run Idle() }`,
  ],
  ["waits for its own process", "deadlock", "proctype Middle() { run Leaf() } init { do :: run Middle(); back?_ od }"],
])("finds the fault where a blocked run %s", async (_, fault, rest) => {
  const text = `${LEAF} ${rest}`;
  expect(mayRunOutOfPids(modelOf(text), { observed: [], fair: false })).toBe(true);
  expect((await check(text, { reduce: false })).verdicts[fault]).toBe("violated");
  expect((await check(text)).verdicts[fault]).toBe("violated");
});

it("calls a premise vacuous, or a statement unreached, only if it is so at the limit too", async () => {
  const text = `${LEAF} bit never_set;
    active proctype Main() { do :: atomic { inside = 1; run Leaf(); inside = 0 }; back?_ od }
    active proctype Other() { end: if :: inside -> seen = 1 :: never_set -> seen = 0 fi }
    ltl broken { [] (inside -> seen) } ltl kept { [] (seen -> !never_set) } ltl idle { [] (never_set -> seen) }`;
  const findings = async (reduce: boolean) => {
    const { verdicts, warnings, unreached } = await check(text, { reduce });
    const vacuous = warnings.flatMap(({ message }) => message.match(/ltl:\w+/) ?? []);
    return { verdicts, vacuous, unreached: unreached?.map((statement) => statement.text) };
  };
  const plain = await findings(false);
  expect(plain).toMatchObject({ vacuous: ["ltl:idle"], unreached: ["never_set", "seen = 0"] });
  expect(await findings(true)).toEqual(plain);
  expect((await check(text, { checks: ["assertions"] })).unreached).toHaveLength(2);
});

it(
  "gives the plain search's verdicts on random models that use up their pids",
  async () => {
    const ways = { assumed: 0, filled: 0 };
    for (let seed = FIRST; seed < FIRST + MODELS; seed++) {
      const text = callingModel(seed);
      expect(mayRunOutOfPids(modelOf(text), { observed: [], fair: false }), text).toBe(true);
      const [plain, reduced] = [await check(text, { reduce: false }), await check(text)];
      expect(reduced.verdicts, `seed ${seed}\n${text}`).toEqual(plain.verdicts);
      if (reduced.results.some(({ notes }) => notes?.some((note) => note.includes("no limit")))) ways.filled++;
      if (reduced.results.some(({ verdict }) => verdict.kind === "holds")) ways.assumed++;
    }
    if (process.env.SEEDS) console.log(ways);
    expect(Math.min(ways.assumed, ways.filled)).toBeGreaterThan(2);
  },
  2000 * MODELS,
);
