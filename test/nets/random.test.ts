/** Each of a net's own methods against the reachability graph, or against the plain search. */

import fc from "fast-check";
import { expect, test } from "vitest";
import { isSafety } from "../../src/engines/check";
import { provedByStateEquation } from "../../src/engines/smt/state-equation";
import { complete } from "../../src/engines/solver";
import type { Model } from "../../src/ir/model";
import { atLeast, deadness, distanceTo, markingAfter } from "../../src/ir/net";
import { netOf } from "../../src/ir/net-model";
import { loadModelSource } from "../../src/library/model-source";
import { placeBounds } from "../../src/nets/bounds";
import { countMarkings } from "../../src/nets/counting/count";
import { doubleMoves } from "../../src/nets/counting/moves";
import { askEngines } from "../../src/nets/engines";
import { LocalSearch } from "../../src/nets/local";
import { Markings } from "../../src/nets/markings";
import { questionOf } from "../../src/nets/questions";
import { reduce, reducedFor, unreduced, untilDead } from "../../src/nets/reduce";
import { withoutRedundantPlaces } from "../../src/nets/redundancy";
import { Simplifier } from "../../src/nets/simplify";
import { StateEquation } from "../../src/nets/state-equation";
import { listAll } from "../../src/nets/tree-search";
import { verifyNet } from "../../src/nets/verify";
import { completed } from "../../src/nets/walks";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import { planCheck } from "../../src/verify/checks";
import { graphOf, place, pnml, randomNet } from "./support";

const SCALE = Number(process.env.WHORL_NET_RUNS ?? 1);
const runs = (count: number) => ({ seed: SCALE, numRuns: count * SCALE });
const TIMEOUT = 30_000 * SCALE;

function loaded(text: string, options = {}) {
  const result = loadModelSource({ readText: () => "" }, { text }, options);
  if (result.kind === "refused" || !result.model.net) throw new Error(JSON.stringify(result));
  const graph = graphOf(result.model.net);
  fc.pre(graph !== undefined && graph.markings.length > 2);
  return { model: result.model, net: result.model.net, graph };
}

test("counts and ranges, by listing and through reduction equations", { timeout: TIMEOUT }, async () => {
  const property = fc.asyncProperty(randomNet, async (text) => {
    const { model, net, graph } = loaded(text);
    const variables = net.initial.map((_, index) => {
      const tokens = graph.markings.map((marking) => marking[index]);
      return { min: Math.min(...tokens), max: Math.max(...tokens) };
    });
    const markings = new Markings(net, 2 ** 26);
    expect(listAll(markings, 1e8)).toMatchObject({
      states: graph.markings.length,
      transitions: graph.edges.flat().length,
    });
    expect(graph.markings.map((_, id) => markings.at(id).join()).sort()).toEqual(graph.markings.map(String).sort());
    expect(markings.ranges()).toEqual(variables);
    expect((await countMarkings(model, {})).results).toMatchObject([
      { exactStates: String(graph.markings.length), census: { variables } },
    ]);
  });
  await fc.assert(property, runs(80));
});

test.each([
  ["a machine between two places", ["t0: a m -> b", "t1: b -> c m", "t2: c -> a"], true],
  ["a machine that can be lost", ["t0: a m -> b", "t1: b -> c m", "t2: c -> a", "t3: m -> d"], false],
  ["a fork and its join", ["t0: a -> b d", "t1: b d -> c", "t2: c -> a", "t3: d m -> c"], true],
])("tokens move through %s", async (_, transitions, isFree) => {
  const { model, net, graph } = loaded(pnml("a=3 b c=1 d m=2", ...transitions));
  expect(doubleMoves(net).map(String).includes("0,2")).toBe(isFree);
  expect((await countMarkings(model, {})).results).toMatchObject([{ exactStates: String(graph.markings.length) }]);
});

test("the state equation excludes nothing that is reachable", { timeout: TIMEOUT }, () => {
  let excluded = 0;
  const weights = fc.array(fc.integer({ min: -2, max: 3 }), { minLength: 6, maxLength: 6 });
  const property = fc.property(randomNet, weights, fc.nat(8), (text, sum, least) => {
    const { net, graph } = loaded(text);
    const equation = new StateEquation(net);
    const bounds = placeBounds(net, equation);
    expect(graph.markings.filter((marking) => marking.some((tokens, index) => tokens > bounds[index]))).toEqual([]);
    for (const condition of [atLeast(sum.entries(), least), deadness(net)]) {
      if (equation.solve(condition, 1e6) !== "none") continue;
      excluded++;
      expect(graph.markings.map(distanceTo(condition))).not.toContain(0);
    }
  });
  fc.assert(property, runs(150));
  expect(excluded).toBeGreaterThan(30);
});

test("reductions keep the observed markings and deadlocks, and their runs are the net's", { timeout: TIMEOUT }, () => {
  let fused = 0;
  const property = fc.property(randomNet, fc.uniqueArray(fc.nat(5), { maxLength: 2 }), (text, observed) => {
    const { net, graph } = loaded(text);
    const { net: small, places, sequences } = reduce(net, new Set(observed), observed.length > 0 ? "markings" : "runs");
    const reduced = graphOf(small) ?? expect.unreachable();
    fused += Number(sequences.some(({ length }) => length > 1));
    const seen = (markings: number[][], at: number[]) =>
      new Set(markings.map((one) => at.map((index) => one[index]).join()));
    expect(
      seen(
        reduced.markings,
        observed.map((index) => places.indexOf(index)),
      ),
    ).toEqual(seen(graph.markings, observed));
    const hasDeadlock = ({ edges }: typeof graph) => edges.some(({ length }) => length === 0);
    if (observed.length === 0) expect(hasDeadlock(reduced)).toBe(hasDeadlock(graph));
    const paths: number[][] = [[]];
    for (const [from, edges] of reduced.edges.entries()) {
      for (const { transition, to } of edges) paths[to] ??= [...paths[from], ...sequences[transition]];
      const path = observed.length === 0 && edges.length === 0 ? untilDead(net, paths[from]) : paths[from];
      const end = path.reduce((at, step) => graph.edges[at].find(({ transition }) => transition === step)?.to ?? -1, 0);
      expect(graph.markings[end]).toEqual([...markingAfter(net, path)]);
    }
  });
  fc.assert(property, runs(300));
  expect(fused).toBeGreaterThan(10);
});

test("the solver's state equation proves only what holds", { timeout: TIMEOUT }, async () => {
  const { z3 } = await import("../smt/support");
  const proves = (model: Model, check: string) => {
    const planned = planCheck(model, check);
    return isSafety(planned) && complete(provedByStateEquation(z3, model, netOf(model), planned));
  };
  let proved = 0;
  const property = fc.property(randomNet, place, place, (text, one, other) => {
    const { model, graph } = loaded(text, { ltl: [`[] (${one} > 0 -> ${other} < 1)`] });
    const isViolated = {
      deadlock: graph.edges.some(({ length }) => length === 0),
      "ltl:formula-1": graph.markings.some((marking) => marking[Number(one[1])] > 0 && marking[Number(other[1])] > 0),
    };
    const wrong = Object.entries(isViolated).filter(([check, is]) => proves(model, check) && ++proved && is);
    expect(wrong).toEqual([]);
  });
  fc.assert(property, runs(20));
  expect(proved).toBeGreaterThan(5);
  // The equation alone lets both tokens leave, since it does not see read arcs.
  const guarded = pnml("a=1 b=1 c d", "t0: a ?b -> c", "t1: b ?a -> d", "t2: c -> a");
  expect(proves(loaded(guarded, { ltl: ["[] a + b > 0"] }).model, "ltl:formula-1")).toBe(true);
});

const atom = fc.oneof(
  fc.tuple(place, fc.nat(2)).map(([name, tokens]) => `${name} > ${tokens}`),
  fc.tuple(place, place).map(([one, other]) => `${one} <= ${other}`),
  fc.nat(2).map((index) => `fireable(t${index})`),
);

function formulas(prefixes: string[], joins: string[], depth: number): fc.Arbitrary<string> {
  if (depth === 0) return atom;
  const part = formulas(prefixes, joins, depth - 1);
  return fc.oneof(
    { weight: 1, arbitrary: atom },
    {
      weight: 4,
      arbitrary: fc.tuple(fc.constantFrom("!", ...prefixes), part).map(([prefix, one]) => `${prefix} (${one})`),
    },
    {
      weight: 3,
      arbitrary: fc
        .tuple(fc.constantFrom("# && #", "# || #", "# -> #", ...joins), part, part)
        .map(([form, ...sides]) => form.replace(/#/g, () => `(${sides.shift()})`)),
    },
  );
}

test("engines agree with the plain search on nets that are reduced for a formula", { timeout: TIMEOUT }, async () => {
  let [fused, dropped] = [0, 0];
  const [ltl, ctl] = [formulas(["[]", "<>"], ["# U #"], 2), formulas(["AG", "AF", "EG", "EF"], ["E[# U #]"], 2)];
  const property = fc.asyncProperty(randomNet, ltl, ctl, async (text, ltl, ctl) => {
    const { model, net, graph } = loaded(text, { ltl: [ltl], ctl: [ctl] });
    const bounds = net.initial.map((_, index) => Math.max(...graph.markings.map((marking) => marking[index])));
    const checks = model.properties.map(({ check }) => check);
    const { results } = await verifyNet(model, { checks, engine: "explicit", reduce: false });
    const whole = withoutRedundantPlaces(unreduced(net));
    dropped += Number(whole.places.length < net.initial.length);
    for (const { check, verdict: expected } of results) {
      const questions = [questionOf(model, net, check)];
      const own = reducedFor(net, questions, true) ?? expect.unreachable();
      fused += Number(own.sequences.some(({ length }) => length > 1));
      for (const reduction of [withoutRedundantPlaces(own), whole]) {
        const job = { model, net, bounds, questions, reduction, asksBounded: false };
        const [{ verdict }] = (await askEngines(job, { engine: "symbolic" })).results;
        expect([check, verdict.kind]).toEqual([check, expected.kind]);
        if (verdict.kind === "violated")
          expect(confirmViolation(model, check, "none", verdict.run).kind).not.toBe("rejected");
      }
    }
  });
  await fc.assert(property, runs(25));
  expect(Math.min(fused, dropped)).toBeGreaterThan(2);
});

test("a choice that is not observed is still a choice in CTL", () => {
  const text = pnml("a=1 b c d e", "t0: a -> b e", "t1: b -> c", "t2: b -> d", "t3: c e ->", "t4: d ?e ->");
  const { model, net } = loaded(text, { ltl: ["<> e"], ctl: ["AF e"] });
  const keepsChoice = ({ check }: { check: string }) =>
    reducedFor(net, [questionOf(model, net, check)], true)?.places.includes(1);
  expect(model.properties.map(keepsChoice)).toEqual([false, true]);
});

test("simplification and local search agree with the plain search", { timeout: TIMEOUT }, async () => {
  let decided = 0;
  const ltl = fc.array(formulas(["[]", "<>", "X"], ["# U #"], 3), { minLength: 3, maxLength: 3 });
  const ctl = fc.array(formulas(["AG", "AF", "AX", "EG", "EF", "EX"], ["A[# U #]", "E[# U #]"], 3), {
    minLength: 6,
    maxLength: 6,
  });
  const property = fc.asyncProperty(
    randomNet,
    ltl,
    ctl,
    fc.constantFrom(3e3, 3e4, 1e6),
    async (text, ltl, ctl, work) => {
      const { model, net } = loaded(text, { ltl, ctl });
      const checks = [...model.properties.map(({ check }) => check), "deadlock", "safe", "quasi-live", "live"];
      const { results } = await verifyNet(model, { checks, engine: "explicit", reduce: false });
      const equation = new StateEquation(net);
      const simplifier = new Simplifier(net, placeBounds(net, equation), equation);
      const local = new LocalSearch(new Markings(net, 2 ** 26), equation);
      for (const { check, verdict: expected } of results) {
        const verdict = local.decide(
          simplifier.simplify(questionOf(model, net, check), local.markings.wasEnabled, 1e6),
          work,
        );
        if (!verdict) continue;
        decided++;
        expect([check, verdict.kind]).toEqual([check, expected.kind]);
        if (verdict.kind !== "violated" || confirmViolation(model, check, "none", verdict.run).kind !== "rejected")
          continue;
        const lasso = completed(net, verdict.run) ?? expect.unreachable();
        expect(confirmViolation(model, check, "none", lasso).kind, check).not.toBe("rejected");
      }
    },
  );
  await fc.assert(property, runs(30));
  expect(decided).toBeGreaterThan(300);
});
