import { expect, test } from "vitest";
import { Status } from "../../src/machine/machine";
import { loadModel } from "../../src/promela/load";
import { Goals } from "../../src/search/goals";
import { Hunters } from "../../src/search/hunt/hunters";
import { NoveltySearch } from "../../src/search/hunt/novelty-search";
import { RandomWalks } from "../../src/search/hunt/random-walks";
import { Budget } from "../../src/store/memory";
import { verifyModel } from "../../src/verify/verify";
import { countersToy, isPathOf, toyMachine, toySettings } from "../support/toy-machine";

test.each([
  ["random walks", (goals, attempt) => new RandomWalks(goals, attempt)],
  ["novelty search", (goals, attempt) => new NoveltySearch(goals, attempt, "unguided")],
])("%s alone finds a real path to a goal that needs one counter to run ahead", (_, create) => {
  const toy = { ...countersToy(5, 200), status: ([, a, b]) => (a === 150 && b < 20 ? Status.Failed : 0) };
  const goals = new Goals(toyMachine(toy), Status.Failed, { verdictOnly: true });
  const hunters = new Hunters(goals, toySettings(), [(attempt) => create(goals, attempt)], new Budget(1 << 24));
  hunters.grant(1e6, 0);
  while (hunters.takeTurn());
  const path = goals.findings.get(Status.Failed);
  expect([isPathOf(toy, path), toy.status([...path.states.at(-1)])]).toEqual([true, Status.Failed]);
});

const hunt = (text, checks) =>
  verifyModel(loadModel({ path: "m.pml", text }).model, { checks, maxBytes: 100e6, tuning: { largeFrom: 400 } });

const COUNTERS = `short x, y, z, w, v, inside;
${[..."xyzwv"].map((name) => `active proctype P${name}() { end: do :: d_step { ${name} < 999 -> ${name}++ } od }`).join("\n")}`;
const NEEDLE = "x == 61 && y == 2 * z + 11 && z > 40 && w + v == 17";

// Breadth-first search has billions of states to pass first, and a walk next to no chance.
test.each([
  ["an invariant", `ltl p { [] !(${NEEDLE}) }`, "ltl:p"],
  [
    "an assertion some steps behind a guard",
    `active proctype M() { ${NEEDLE}; inside++; assert(inside == 0) }`,
    "assertions",
  ],
])("best-first search heads for %s", async (_, goal, check) => {
  const text = `${COUNTERS}\n${goal}`;
  const { results } = await hunt(text, [check]);
  expect(results[0].verdict.kind).toBe("violated");
});

test("a hunter follows a long count through one layout after another", async () => {
  const text = `int now; byte a, b;
active proctype Clock() { end: do :: d_step { now++; assert(now != 5000) } od }
active proctype Noise() { end: do :: a++ :: b = b + a od }`;
  const { results } = await hunt(text, ["assertions"]);
  expect(results[0].verdict.run.choices.length).toBe(10_000);
});

// Two clients must each collect a majority, with one server's grant forgotten in between.
const quorumLock = (servers) => `#define N ${servers}
chan request[N] = [2] of { byte }; chan grant[3] = [2] of { bit };
byte inside, restarts;
active [N] proctype Server() { bool taken; byte client;
end: do
  :: atomic { request[_pid]?client -> if :: !taken && nfull(grant[client]) -> grant[client]!1 :: skip fi; taken = true; client = 0 }
  :: atomic { restarts == 0 -> restarts++; taken = false }
  od }
active [3] proctype Client() { byte j, grants;
  atomic { for (j : 0 .. N - 1) { if :: nfull(request[j]) -> request[j]!_pid - N :: skip fi } };
end: do
  :: atomic { grant[_pid - N]?_ -> grants++ }
  :: atomic { 2 * grants > N -> inside++; assert(inside == 1); break }
  od }`;

test.each([
  ["without", 7, Infinity],
  ["with", 5, 0],
])("novelty search finds two overlapping quorums, %s symmetry", async (_, servers, symmetryFrom) => {
  const { model } = loadModel({ path: "m.pml", text: quorumLock(servers) });
  const tuning = { largeFrom: 400, symmetryFrom };
  const { results } = await verifyModel(model, { checks: ["assertions"], engine: "explicit", maxBytes: 100e6, tuning });
  expect(results[0].verdict.kind).toBe("violated");
  expect(results[0].notes?.join().includes("symmetry") ?? false).toBe(symmetryFrom === 0);
});
