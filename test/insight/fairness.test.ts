import { expect, test } from "vitest";
import { findComponents } from "../../src/base/components";
import { keyOf } from "../../src/compile/stepper/enabled";
import { createStepper } from "../../src/compile/stepper/stepper";
import { verify } from "../../src/index";
import { constant, elementReference } from "../../src/ir/expression";
import { isFailure } from "../../src/trace/choices";
import { verifyModel } from "../../src/verify/verify";
import { AS_IF_LARGE } from "../../tools/crosscheck/compare";
import { Dice } from "../../tools/crosscheck/generate/dice";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { render } from "../../tools/crosscheck/tree";
import { always, and, atom, eventually, iff, implies, or } from "../ltl2ba/formulas";
import { load, modelOf } from "../promela/loading";

const [FIRST, MODELS] = (process.env.SEEDS ?? "1,16").split(",").map(Number);
const MAX_STATES = 600;
const WAYS = [{}, { reduce: false }, { tuning: AS_IF_LARGE }, { engine: "symbolic" }] as const;
const often = (formula) => always(eventually(formula));

/** Every state between two statements, or nothing if they are many. */
function graphOf(model, probes) {
  const stepper = createStepper(model, { probes });
  const start = stepper.initial();
  if (isFailure(start)) return undefined;
  const [states, numbers, nodes] = [[start], new Map([[keyOf(start), 0]]), []];
  for (const state of states) {
    if (states.length > MAX_STATES) return undefined;
    const { moves, exclusive } = stepper.moves(state);
    const edges = moves.flatMap((move) => {
      if (move.next && !numbers.has(keyOf(move.next))) numbers.set(keyOf(move.next), states.push(move.next) - 1);
      return move.next ? { move, to: numbers.get(keyOf(move.next)) } : [];
    });
    nodes.push({ exclusive, edges, fails: edges.length < moves.length, values: stepper.probe(state) });
  }
  return nodes;
}

function* subjects() {
  for (let seed = FIRST; seed < FIRST + MODELS; seed++) {
    const text = render(generateModel(seed, seed % 2 ? "spin" : "reductions"));
    const loaded = load(text);
    if (loaded.kind === "refused") continue;
    const { model } = loaded;
    const dice = new Dice(seed);
    const variables = model.globals.variables.filter(({ type, hidden }) => type.name !== "chan" && !hidden);
    if (variables.length === 0) continue;
    const probes = [0, 1, 2, 3].map(() => {
      const left = { kind: "read", reference: elementReference(dice.pick(variables), 0) };
      return { kind: "binary", operator: dice.pick(["==", "!="]), left, right: constant(dice.pick([0, 1, 2])) };
    });
    const span = { file: model.files[0], start: 0, end: 0 };
    const atoms = probes.map((expression) => ({ expression, text: "p", span }));
    const verdictOf = async (changes, formula, options) => {
      const properties = [{ kind: "ltl", check: "ltl:f", span, formula, atoms, text: "f" }];
      const { results } = await verifyModel({ ...model, ...changes, properties }, { ...options, checks: ["ltl:f"] });
      return results[0].verdict.kind;
    };
    const nodes = graphOf(model, probes);
    if (nodes) yield { name: `seed ${seed}\n${text}`, model, dice, nodes, verdictOf };
  }
}

test("fairness premises on components give the verdicts of their translation", async () => {
  const seen = new Set();
  for (const { name, dice, verdictOf } of subjects()) {
    const some = () => atom(dice.pick([0, 1, 2, 3]));
    const premise = () =>
      dice.pick([
        () => often(some()),
        () => implies(often(some()), often(or(some(), some()))),
        () => implies(eventually(always(some())), often(some())),
        () => always(implies(always(some()), eventually(some()))),
      ])();
    const conclusion = dice.pick([
      eventually(some()),
      always(some()),
      often(some()),
      always(implies(some(), eventually(some()))),
    ]);
    const formula = implies(and(premise(), premise()), conclusion);
    const fairness = dice.pick(["none", "weak", "strong"]);
    const expected = await verdictOf({}, iff(formula, { kind: "true" }), { fairness, reduce: false });
    seen.add(expected);
    for (const way of WAYS) {
      const verdict = await verdictOf({}, formula, { fairness, ...way });
      if (verdict !== "inconclusive" || !("engine" in way)) expect(verdict, name).toBe(expected);
    }
  }
  expect(seen).toEqual(new Set(["holds", "violated"]));
}, 600_000);

/** Whether the nodes have a cycle that is fair to the statements, straight from the definition. */
function hasFairCycle(nodes, among: number[], stepsOf, isStrong): boolean {
  const successors = among.map((node) => nodes[node].edges.map(({ to }) => among.indexOf(to)).filter((at) => at >= 0));
  return findComponents(successors).members.some((places) => {
    const members = places.map((at) => among[at]);
    const inner = members.flatMap((node) => nodes[node].edges.filter(({ to }) => members.includes(to)));
    const taken = inner.flatMap(({ move }) => [...stepsOf(move), ...stepsOf(move.partner)]);
    const neglected = (node) =>
      nodes[node].edges
        .flatMap(({ move }) => [...stepsOf(move), ...(nodes[node].exclusive ? [] : stepsOf(move.partner))])
        .filter((step) => !taken.includes(step));
    const stored = members.filter((node) => !nodes[node].exclusive);
    if (inner.length === 0) return false;
    if (!isStrong) return !neglected(stored[0]).some((step) => stored.every((node) => neglected(node).includes(step)));
    const rest = members.filter((node) => neglected(node).length === 0);
    return rest.length === members.length || hasFairCycle(nodes, rest, stepsOf, isStrong);
  });
}

test("fair steps leave out just the runs that their definition does", async () => {
  let changed = 0;
  for (const { name, model, dice, nodes, verdictOf } of subjects()) {
    const all = [...nodes.keys()];
    const inside = all.filter((node) => nodes[node].exclusive);
    const isPlain = !nodes.some(({ fails }) => fails) && !hasFairCycle(nodes, inside, () => [], true);
    const processTypes = model.processTypes.map((type) => ({
      ...type,
      labelled: type.transitions
        .filter(() => dice.pick([0, 1, 1]))
        .map(({ id }) => ({ label: "L", transitions: [id] })),
    }));
    const stepsOf = (actor) =>
      (processTypes[model.processTypes.indexOf(actor?.type)]?.labelled ?? [])
        .filter(({ transitions }) => transitions[0] === actor.transition.id)
        .map(() => `${actor.pid} ${actor.type.name} ${actor.transition.id}`);
    const isStrong = dice.pick([true, true, false]);
    const lacking = (probe) => all.filter((node) => nodes[node].exclusive || !nodes[node].values[probe]);
    const isViolated = (probe, steps) =>
      lacking(probe).some((node) => nodes[node].edges.length === 0) ||
      hasFairCycle(nodes, lacking(probe), steps, isStrong);
    const telling = isPlain
      ? [0, 1, 2, 3].find((probe) => isViolated(probe, () => []) && !isViolated(probe, stepsOf))
      : undefined;
    if (telling !== undefined) changed++;
    const changes = { processTypes, fairSteps: [{ label: "L", isStrong }] };
    for (const way of WAYS) {
      const verdict = await verdictOf(changes, often(atom(telling ?? 0)), way);
      if (!isPlain || (verdict === "inconclusive" && "engine" in way)) continue;
      expect(verdict, `${JSON.stringify(way)} ${name}`).toBe(isViolated(telling ?? 0, stepsOf) ? "violated" : "holds");
    }
  }
  expect(changed).toBeGreaterThan(0);
  if (process.env.SEEDS) console.log(`fair steps changed ${changed} verdicts`);
}, 600_000);

const LOSSY = `chan wire = [1] of { bit }; bool got;
inline send(c) { if :: deliver: c!1 :: skip fi }
active proctype Source() { do :: atomic { !got -> send(wire) } od }
active proctype Sink() { take: wire?_; got = true }
ltl arrives { <> got }`;
const MEETING = `chan c = [0] of { bit }; byte got;
proctype Sink() { bool once; end: do :: take: c?_ -> if :: !once -> once = true; got++ :: else fi od }
active proctype Source() { do :: c!1 od }
init { atomic { run Sink(); run Sink() } }
ltl both { <> (got == 2) }`;
const CROWD = `byte n, got; proctype P() { do :: mine: got = (_pid == 11 -> 1 : got) :: skip od }
init { atomic { do :: n < 11 -> n++; run P() :: else -> break od } } ltl last { <> got }`;
const STOPPING = "bool got; init { atomic { skip; if :: deliver: got = true :: skip fi } } ltl arrives { <> got }";

test.each([
  [LOSSY, { fairness: "weak" }, "violated"],
  [LOSSY, { fairness: "weak", fairSteps: ["deliver"] }, "holds"],
  [LOSSY, { fairness: "weak", weakFairSteps: ["deliver"] }, "violated"],
  [LOSSY, { fairSteps: ["deliver"] }, "violated"],
  [MEETING, { fairness: "strong" }, "violated"],
  [MEETING, { fairness: "weak", fairSteps: ["take"] }, "holds"],
  [CROWD, { weakFairSteps: ["mine"] }, "holds"],
  [STOPPING, { fairSteps: ["deliver"] }, "violated"],
] as const)("labelled model %# with %o %s", async (text, options, verdict) => {
  for (const engine of ["explicit", "symbolic"] as const) {
    const { results } = await verify({ text }, { ...options, engine });
    expect(results.at(-1)?.verdict, engine).toBe(verdict);
  }
});

test("what cannot honour a fair step says so", async () => {
  const { results } = await verify({ text: LOSSY }, { fairSteps: ["deliver"], ctl: ["EG !got"] });
  expect(results).toMatchObject([{ verdict: "inconclusive", reason: "unsupported" }]);
  const { errors } = await verify({ text: LOSSY }, { fairSteps: ["delivr"] });
  expect(errors[0].message).toContain("did you mean 'deliver'?");
});

test("twenty assumptions add no state", async () => {
  const text = `byte sent, got; active proctype P() { do :: atomic { sent = sent % 20 + 1; if :: got = sent :: got = 0 fi } od }`;
  const premise = "forall (i : 1 .. 20) ([]<> sent == i -> []<> got == i)";
  const { results } = await verify({ text }, { ltl: [`(${premise}) -> <> got == 20`, `(${premise}) -> <> got == 21`] });
  expect(results).toMatchObject([{ verdict: "holds", states: 40 }, { verdict: "violated" }]);
});

test.each([
  ["do :: atomic { x = 1; accept: x = 2; x = 0 } od", "violated"],
  ["do :: accept: atomic { x = 1; x = 0 } od", "violated"],
  ["do :: d_step { x = 1; accept1: x = 2; accept2: x = 0 } od", "violated"],
  ["atomic { x = 1; accept: x = 0 }; do :: x = 1 - x od", "holds"],
  ["atomic { x = 1; accept: x = 0 }; false", "holds"],
  ["atomic { x = 1; do :: x = 1; accept: x = 0 od }", "inconclusive"],
  ["d_step { x = 1; do :: x = 1; accept: x = 0 od }", "inconclusive"],
  ["atomic { x = 1; do :: x < 3 -> accept: x++ :: else -> break od }", "holds"],
])("an accept label counts inside a step: %s", async (body, verdict) => {
  const text = `byte x; active proctype P() { ${body} }`;
  for (const options of [{}, { onCode() {} }, { engine: "symbolic" }] as const) {
    expect((await verify({ text }, { ...options, checks: ["acceptance"] })).results).toMatchObject([{ verdict }]);
  }
});

test("premises and quantifiers keep their meaning under symmetry", async () => {
  const text = `byte s[4]; active [4] proctype P() { do :: atomic { s[_pid] < 2 -> s[_pid]++ } :: s[_pid] = 0 od }`;
  const some = (value) => `[]<> exists (i : 0 .. 3) s[i] == ${value}`;
  const ltl = [
    `(${some(1)}) && ((${some(1)}) -> (${some(2)})) -> <> count (i : 0 .. 3) (s[i] == 2) > 0`,
    `(${some(1)}) && ((${some(1)}) -> (${some(2)})) -> <> count (i : 0 .. 3) (s[i] == 2) > 1`,
    `forall (i : 0 .. 3) ([]<> s[i] == 1) -> <> count (i : 0 .. 3) (s[i]) > 1`,
  ];
  const checks = ltl.map((_, at) => `ltl:formula-${at + 1}`);
  const [plain, { results }] = [
    await verifyModel(modelOf(text, { ltl }), { checks, reduce: false }),
    await verifyModel(modelOf(text, { ltl }), { checks, tuning: { symmetryFrom: 0, narrowFrom: 0 } }),
  ];
  expect(results.map(({ verdict }) => verdict.kind)).toEqual(["holds", "violated", "violated"]);
  expect(results[0].states).toBeLessThan(plain.results[0].states);
});
