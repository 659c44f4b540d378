import fc from "fast-check";
import { expect, test } from "vitest";
import { createRefinementSearch } from "../../src/engines/explicit/refine/refinement-search";
import { type Machine, NO_MOVER, Status } from "../../src/machine/machine";
import type { Fairness } from "../../src/machine/search";
import {
  fairSubsets,
  isFairLasso,
  type LabelledGraph,
  nodesOf,
  randomEdges,
  reachable,
  toyOf,
} from "../support/labelled-graph";
import { isPathOf, runToEnd, type Toy, toyMachine, toySettings } from "../support/toy-machine";

interface System extends LabelledGraph {
  readonly values: readonly number[];
}

const systems: fc.Arbitrary<System> = fc.integer({ min: 1, max: 5 }).chain((size) =>
  fc.record({
    edges: randomEdges(size, 2),
    values: fc.array(fc.nat(1), { minLength: size, maxLength: size }).map((values) => values.with(0, 0)),
    accepting: fc.constant([]),
  }),
);

function probed(toy: Toy, valueAt: (node: number) => number): Machine {
  const machine = toyMachine(toy);
  const probe = (states: Int32Array, offset: number): Int32Array => Int32Array.of(valueAt(states[offset]));
  return { ...machine, code: { ...machine.code, probeCount: 1 }, probe };
}

async function refine(implementation: Machine, specification: Machine, fairness: Fairness) {
  const machines = { implementation, specification, translate: () => {} };
  const search = createRefinementSearch(machines, fairness, toySettings({ maxBytes: 1 << 22 }));
  return { end: await runToEnd(search), found: search.findings.get(Status.ClaimEnded) };
}

function withStutter(system: System): System {
  return { ...system, edges: system.edges.map((own, to) => (own.length > 0 ? own : [{ to, mover: NO_MOVER }])) };
}

/** The nodes in which the system can be once it has gone from one of `nodes` to showing `value`. */
function after(system: System, nodes: readonly number[], value: number): number[] {
  const alike = nodesOf(system).filter((node) => system.values[node] === value);
  return alike.filter((node) => nodes.some((from) => from === node || reachable(system, from, alike).has(node)));
}

function canRest(system: System, nodes: readonly number[], fairness: Fairness): boolean {
  return fairSubsets(withStutter(system), nodes, fairness).length > 0;
}

/** With two values, a behaviour up to stuttering is just its number of changes. */
function refines(implementation: System, specification: System, fairness: Fairness): boolean {
  let [concrete, abstract] = [[0], [0]];
  for (let changes = 0; changes < 40; changes++) {
    concrete = after(implementation, concrete, changes % 2);
    abstract = after(specification, abstract, changes % 2);
    if (concrete.length === 0) return true;
    if (abstract.length === 0) return false;
    const rests = fairness !== "none" && canRest(implementation, concrete, fairness);
    if (rests && !canRest(specification, abstract, fairness)) return false;
  }
  return true;
}

test.each(["none", "weak", "strong"] as const)("agrees with comparing behaviours, fairness %s", (fairness) =>
  fc.assert(
    fc.asyncProperty(systems, systems, async (implementation, specification) => {
      const [concrete, abstract] = [implementation, specification].map((system) =>
        probed(toyOf(system), (node) => system.values[node]),
      );
      const { end, found } = await refine(concrete, abstract, fairness);
      expect([end.kind, !found]).toEqual(["complete", refines(implementation, specification, fairness)]);
      if (!found) return;
      expect(isPathOf(toyOf(withStutter(implementation)), found.path)).toBe(true);
      if (found.departure.kind === "stutter")
        expect(isFairLasso(withStutter(implementation), found.path, fairness)).toBe(true);
    }),
    { seed: 11, numRuns: 200 },
  ),
);

test("a specification with endless hidden state runs out of memory, and proves nothing", async () => {
  const endless = probed({ words: 1, initial: [[0]], next: ([n]) => [[n + 1]] }, () => 0);
  const still = probed({ words: 1, initial: [[0]], next: () => [] }, () => 0);
  expect(await refine(still, endless, "none")).toEqual({ end: { kind: "out-of-memory" }, found: undefined });
});
