import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { simulate, stats, verify } from "../../src/index";
import { truth } from "../../src/ir/net";
import { netOf } from "../../src/ir/net-model";
import { loadModelSource } from "../../src/library/model-source";
import { askEngines } from "../../src/nets/engines";
import { LocalMethods } from "../../src/nets/local-methods";
import { Markings } from "../../src/nets/markings";
import { questionOf, transitionsOf } from "../../src/nets/questions";
import { reduce, unreduced } from "../../src/nets/reduce";
import { withoutRedundantPlaces } from "../../src/nets/redundancy";
import { listAll } from "../../src/nets/tree-search";
import { verifyNet } from "../../src/nets/verify";
import { realise } from "../../src/nets/walks";
import { makeTrail, replayTrail } from "../../src/trace/trail/trail";
import { pnml, wrapped } from "./support";

const verdicts = async (text: string, options = {}) =>
  (await verify({ text }, { workers: 1, ...options })).results.map(({ verdict }) => verdict).join(" ");

function modelOf(text: string) {
  const loaded = loadModelSource({ readText: () => "" }, { text }, {});
  return loaded.kind === "loaded" ? loaded.model : expect.unreachable();
}

test("a dead marking repeats in LTL, and has no successor in CTL", async () => {
  const dead = pnml("p=1 q", "t: q ->");
  expect(await verdicts(dead, { ltl: ["X p", "[] <> deadlock"] })).toBe("holds holds");
  expect(await verdicts(dead, { ctl: ["EX p", "AX !p", "EG p", "AF q"] })).toBe("violated holds holds violated");
});

test("a place named deadlock is not taken for a dead marking", async () => {
  const text = pnml("deadlock=1 q", "t: deadlock -> q");
  expect(await verdicts(text, { ctl: ["AX deadlock", "EX !deadlock", "deadlock && EX q"] })).toBe(
    "violated holds holds",
  );
});

test("names that differ only in their spaces are different atoms", async () => {
  const text = wrapped('<place id="a b"/><place id="a  b"><initialMarking><text>1</text></initialMarking></place>');
  expect(await verdicts(text, { ltl: ['"a b" U "a  b"'] })).toBe("holds");
});

test("formulas take keywords, quoted names and long numbers", async () => {
  const text = pnml("full=5000000000 m1-busy F", "go-on: full !m1-busy -> m1-busy");
  const ltl = ['[] full + "m1-busy" == 5000000000', '[] (fireable("go-on") <-> !"m1-busy")', "F F > 0"];
  expect(await verdicts(text, { ltl })).toBe("holds holds violated");
});

test.each(["auto", "explicit", "symbolic"] as const)("tokens do not wrap under --engine %s", async (engine) => {
  const text = pnml("big=4294967295 fuel=2", "t: fuel -> big");
  const { results } = await verify({ text }, { engine, ltl: ["[] big >= 4294967295", "[] big < 4294967297"] });
  expect(results).toMatchObject([
    { verdict: "holds" },
    { trace: { length: 2, explanation: { values: [{ name: "big", value: "4294967297" }] } } },
  ]);
  expect((await stats({ text }, { engine })).results).toMatchObject([
    { exactStates: "3", variables: [{ min: 4294967295, max: 4294967297 }, { max: 2 }] },
  ]);
  const leaps = pnml("big fuel=2", "t: fuel -> 2147483648*big");
  expect(await verdicts(leaps, { engine, ltl: ["[] big < 4294967296"] })).toBe(
    engine === "auto" ? "violated" : "inconclusive",
  );
});

test.each(["explicit", "symbolic"] as const)("a run does not stop where --engine %s cannot count", async (engine) => {
  const text = pnml("fuel=1 big", "t: fuel -> 2147483648*big");
  expect(await verdicts(text, { engine, ltl: ["<> big", "X big"] })).toBe("inconclusive inconclusive");
});

test("a place that was dropped as redundant can be the unsafe one", async () => {
  const text = pnml("spare=2 a=1", "t: a spare ->");
  const model = modelOf(text);
  const net = netOf(model);
  const reduction = withoutRedundantPlaces(unreduced(net));
  const job = { model, net, bounds: [2, 1], reduction, asksBounded: false };
  const { results } = await askEngines({ ...job, questions: [questionOf(model, net, "safe")] }, {});
  expect([reduction.places, results[0].verdict.kind]).toEqual([[1], "violated"]);
});

test("no walk goes on to numbers that are rounded", () => {
  const net = netOf(modelOf(pnml("fuel=64 big=1", `t: fuel -> ${2 ** 48 - 1}*big`)));
  expect(realise(net, [2], truth(true))?.choices).toHaveLength(2);
  expect(realise(net, [64], truth(true))).toBeUndefined();
});

test("an unbounded net gives the run that pumps, and still gets verdicts", async () => {
  const text = pnml("start=1 on heap", "begin: start -> on", "add: ?on -> heap");
  const { results } = await verify({ text }, { checks: ["bounded", "deadlock", "safe", "quasi-live"] });
  expect(results).toMatchObject([
    { trace: { cycleStart: 1, steps: [{ text: "begin" }, { text: "add" }] } },
    { verdict: "holds" },
    { trace: { length: 3 } },
    { verdict: "holds" },
  ]);
  expect((await stats({ text })).results).toMatchObject([{ complete: false, reason: "unbounded" }]);
});

test("a gain that an inhibitor arc ends is no pump", async () => {
  expect(await verdicts(pnml("a b", "t: !3*a -> a b"), { checks: ["bounded"] })).toBe("holds");
});

test("a net with more markings than any search could list", async () => {
  const text = readFileSync("models/nets/assembly-line.pnml", "utf8");
  // With k orders in the making there are (k + 1)^2 ways for their parts, and the rest lie in five places.
  let count = 0n;
  for (let k = 0n, rest = 5000n; rest >= 0n; k++, rest--)
    count += ((k + 1n) ** 2n * (rest + 1n) * (rest + 2n) * (rest + 3n) * (rest + 4n)) / 24n;
  expect((await stats({ text })).results).toMatchObject([{ exactStates: String(count) }]);
  const formulas = { ltl: ["[] (frames + painted == motors + wound)", "[] <> shipped"], ctl: ["EF tested == 300"] };
  expect(await verdicts(text, { checks: ["deadlock"], ...formulas })).toBe("holds holds violated holds");
});

test("a range stays exact through a chain of invariants whose terms pass 2^53", async () => {
  const text = pnml("a b c=1000000007 x=3", "t: x -> c 10007*b 100140049*a");
  const [{ variables }] = (await stats({ text })).results;
  expect(variables[0]).toMatchObject({ min: 0, max: 3 * 100140049 });
});

test("random runs find a deadlock", async () => {
  const { results } = await simulate({ file: "models/nets/two-locks.pnml" }, { runs: 100, seed: 1 });
  expect(results).toMatchObject([{ end: "deadlock" }]);
});

test("a run of a reduced net comes back as a firing sequence, which a trail replays", async () => {
  const text = pnml(
    "a=1 b c=1 d e g spare=1 f",
    "t0: a -> b",
    "t1: b c -> d",
    "t2: d -> e",
    "t3: spare -> f",
    "t4: f g ->",
  );
  const model = modelOf(text);
  const net = netOf(model);
  const job = {
    model,
    net,
    bounds: net.initial.map(() => 1),
    reduction: reduce(net, new Set(), "runs"),

    asksBounded: false,
  };
  expect(job.reduction.sequences).toContainEqual([0, 1, 2]);
  const [{ verdict }] = (await askEngines({ ...job, questions: [questionOf(model, net, "deadlock")] }, {})).results;
  const violation = verdict.kind === "violated" ? verdict : expect.unreachable();
  expect(transitionsOf(violation.run).sort()).toEqual([0, 1, 2, 3]);
  const setup = { defines: [], includeDirectories: [], ltl: [], ctl: [], fairness: "none" } as const;
  const trail = await makeTrail(model, "deadlock", violation, setup);
  expect(await replayTrail(model, trail)).toMatchObject({ kind: "confirmed" });
  expect(await replayTrail(model, { ...trail, check: "safe" })).toMatchObject({ kind: "refused" });
});

test("generated code gives the ranges of places that are never empty, or seldom marked", async () => {
  const text = pnml(
    "a=200 b c=205 d limit=200 once=1 last never",
    "t0: a -> b",
    "t1: c limit -> d",
    "t2: ?200*b ?200*d once -> last",
  );
  const ranges = { a: [0, 200], b: [0, 200], c: [5, 205], d: [0, 200], limit: [0, 200], once: [0, 1], last: [0, 1] };
  const variables = Object.entries({ ...ranges, never: [0, 0] }).map(([name, [min, max]]) => ({ name, min, max }));
  expect((await stats({ text }, { engine: "explicit" })).results).toMatchObject([{ states: 201 * 201 + 1, variables }]);
});

test("places that no walk has marked do not each cost a compilation", async () => {
  // Walks soon leave the line, and so does the one that always takes the first transition.
  const stages = Array.from({ length: 100 }, (_, at) => at);
  const text = pnml(
    `p0=1 ${stages.map((at) => `p${at + 1}`).join(" ")} out`,
    ...stages.flatMap((at) => [`off${at}: p${at} -> out`, `on${at}: p${at} -> p${at + 1}`]),
  );
  let compilations = 0;
  const { results } = await verify({ text }, { engine: "explicit", checks: ["safe"], onCode: () => compilations++ });
  expect([results[0].verdict, compilations]).toEqual(["holds", 1]);
});

test("a wide net with few markings is counted by listing them", async () => {
  const places = Array.from({ length: 600 }, (_, at) => `p${at}`);
  const ring = places.map((place, at) => `t${at}: ${place} ?on -> p${(at + 1) % 600}`);
  const { results } = await stats({ text: pnml(`on=3 ${places.join(" ").replace("p0", "p0=1")}`, ...ring) });
  expect(results).toMatchObject([{ engine: "explicit", exactStates: "600", transitions: 600, depth: 599 }]);
  expect(results[0].variables.slice(0, 2)).toMatchObject([
    { name: "on", min: 3, max: 3 },
    { name: "p0", min: 0, max: 1 },
  ]);
});

test("markings, transitions and places are not merged because their hashes are equal", async () => {
  const far = 2 ** 32;
  const reduced = (...net: [string, ...string[]]) => reduce(netOf(modelOf(pnml(...net))), new Set([0]), "runs").net;
  expect(reduced("a b=1", "t0: !a b -> a", "t1: !2*a b -> a", "t2: b !a -> a").transitions).toHaveLength(2);
  expect(reduced(`a b=${2 * far} c=${2 * far}`, `t0: b ${far + 1}*c -> a`).initial).toHaveLength(3);
  const markings = new Markings(netOf(modelOf(pnml(`a=${2 * far + 1} b`, `t0: ${far}*a -> ${far}*b`))), 2 ** 20);
  expect(listAll(markings, 1e6)?.states).toBe(3);
});

test("short searches go on while the diagrams have a thread of their own", { timeout: 60_000 }, async () => {
  const text = pnml("a=100000 b c", "t0: a -> b", "t1: b -> c", "t2: c -> a");
  const loaded = loadModelSource({ readText: () => "" }, { text }, { ctl: ["EX EX EX c > 0", "EX EX c > 1"] });
  const { model } = loaded.kind === "refused" ? expect.unreachable() : loaded;
  const checks = model.properties.map(({ check }) => check);
  let isAlive = false;
  const { decide } = LocalMethods.prototype;
  const spy = vi.spyOn(LocalMethods.prototype, "decide").mockImplementation(function (this: LocalMethods, ...args) {
    return isAlive ? decide.apply(this, args) : undefined;
  });
  onTestFinished(() => spy.mockRestore());
  const figures = { states: 1e20, transitions: 0, depth: 0, bytes: 0 };
  const startEngineThread = () => ({
    post() {
      isAlive = true;
    },
    onMessage: (listener) => void setTimeout(listener, 0, { kind: "progress", checks, figures }),
    onDeath() {},
    async terminate() {
      isAlive = false;
    },
  });
  const { results } = await verifyNet(model, { checks, engine: "auto", workers: 2, startEngineThread });
  expect(results.map(({ verdict }) => verdict.kind)).toEqual(["holds", "violated"]);
  expect(isAlive).toBe(false);
});
