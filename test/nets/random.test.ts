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
import { LocalSearch } from "../../src/nets/local";
import { Markings } from "../../src/nets/markings";
import { questionOf } from "../../src/nets/questions";
import { reduce, untilDead } from "../../src/nets/reduce";
import { Simplifier } from "../../src/nets/simplify";
import { StateEquation } from "../../src/nets/state-equation";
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

test("counts and ranges through reduction equations", { timeout: TIMEOUT }, async () => {
  const property = fc.asyncProperty(randomNet, async (text) => {
    const { model, net, graph } = loaded(text);
    const variables = net.initial.map((_, index) => {
      const tokens = graph.markings.map((marking) => marking[index]);
      return { min: Math.min(...tokens), max: Math.max(...tokens) };
    });
    expect((await countMarkings(model, {})).results).toMatchObject([
      { exactStates: String(graph.markings.length), census: { variables } },
    ]);
  });
  await fc.assert(property, runs(80));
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
    const { net: small, places, sequences } = reduce(net, observed.length > 0 ? new Set(observed) : undefined);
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
