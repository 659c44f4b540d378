import fc from "fast-check";
import { expect, test } from "vitest";
import { NormalForm } from "../../src/engines/ctl/normal-form";
import { createCtlSearch } from "../../src/engines/explicit/ctl/ctl-search";
import { Labelling } from "../../src/engines/explicit/ctl/labelling";
import type { CtlFormula } from "../../src/ir/formula";
import { NO_MOVER } from "../../src/machine/machine";
import type { Fairness } from "../../src/machine/search";
import { Subgraph } from "../../src/search/graph/subgraph";
import { Budget } from "../../src/store/memory";
import { ctlFormulas } from "../support/ctl-formulas";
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

/** Atom i is true in a node if bit i of its label is set. */
interface Kripke extends LabelledGraph {
  readonly labels: readonly number[];
}

const structures: fc.Arbitrary<Kripke> = fc.integer({ min: 1, max: 6 }).chain((size) =>
  fc.record({
    edges: randomEdges(size, 2),
    labels: fc.array(fc.nat(3), { minLength: size, maxLength: size }),
    accepting: fc.constant([]),
  }),
);

function withStutter(structure: Kripke): Kripke {
  const edges = structure.edges.map((own, to) => (own.length > 0 ? own : [{ to, mover: NO_MOVER }]));
  return { ...structure, edges };
}

/** The meaning of CTL, path by path where that is possible. */
function isTrue(graph: Kripke, fairness: Fairness, formula: CtlFormula, node: number): boolean {
  const truth = (part: CtlFormula): boolean[] => nodesOf(graph).map((other) => isTrue(graph, fairness, part, other));
  const not = (set: boolean[]): boolean[] => set.map((value) => !value);
  const everywhere = nodesOf(graph).map(() => true);
  const members = (set: boolean[]): number[] => nodesOf(graph).filter((other) => set[other]);
  const inside = (set: boolean[]): number[] => (set[node] ? [node, ...reachable(graph, node, members(set))] : []);
  const until = (along: boolean[], goal: boolean[]): boolean =>
    goal[node] || inside(along).some((other) => graph.edges[other].some((edge) => goal[edge.to]));
  const forEver = (set: boolean[]): boolean => fairSubsets(graph, [...new Set(inside(set))], fairness).length > 0;
  if (formula.kind === "atom") return ((graph.labels[node] >> formula.index) & 1) === 1;
  if ("operand" in formula) {
    const set = truth(formula.operand);
    return {
      not: () => !set[node],
      EX: () => graph.edges[node].some((edge) => set[edge.to]),
      AX: () => graph.edges[node].every((edge) => set[edge.to]),
      EF: () => until(everywhere, set),
      AG: () => inside(everywhere).every((other) => set[other]),
      EG: () => forEver(set),
      AF: () => !forEver(not(set)),
    }[formula.kind]();
  }
  if (!("left" in formula)) return formula.kind === "true";
  const [left, right] = [truth(formula.left), truth(formula.right)];
  return {
    and: () => left[node] && right[node],
    or: () => left[node] || right[node],
    implies: () => !left[node] || right[node],
    iff: () => left[node] === right[node],
    EU: () => until(left, right),
    AU: () => inside(not(right)).every((other) => left[other]) && !forEver(not(right)),
  }[formula.kind]();
}

async function ask(
  toy: Toy,
  label: (word: number) => number,
  formulas: CtlFormula[],
  fairness: Fairness,
  bytes = 1 << 22,
) {
  const plain = toyMachine(toy);
  const machine = {
    ...plain,
    code: { ...plain.code, probeCount: 2 },
    probe: (states: Int32Array, offset: number) => Int32Array.of(label(states[offset]) & 1, label(states[offset]) & 2),
  };
  const search = createCtlSearch(
    machine,
    { formulas, atomTexts: ["p", "q"], fairness },
    toySettings({ maxBytes: bytes }),
  );
  return { end: await runToEnd(search), answers: formulas.map((_, index) => search.findings.get(index)) };
}

test.each(["none", "weak", "strong"] as const)("agrees with the definition on random graphs, fairness %s", (fairness) =>
  fc.assert(
    fc.asyncProperty(
      structures,
      fc.array(ctlFormulas(2, 3), { minLength: 4, maxLength: 4 }),
      async (kripke, formulas) => {
        const graph = withStutter(kripke);
        const { answers } = await ask(toyOf(kripke), (node) => kripke.labels[node], formulas, fairness);
        formulas.forEach((formula, index) => {
          const answer = answers[index];
          expect(answer?.kind).toBe(isTrue(graph, fairness, formula, 0) ? "holds" : "fails");
          if (!answer?.path) return;
          const nodes = Array.from(answer.path.states, (state) => state[0]);
          expect(isPathOf(toyOf(graph), answer.path)).toBe(true);
          if (answer.path.cycleStart !== undefined) expect(isFairLasso(graph, answer.path, fairness)).toBe(true);
          if (!("operand" in formula)) return;
          const shown = nodes.map((node) => isTrue(graph, fairness, formula.operand, node));
          if (formula.kind === "EG" && answer.kind === "holds") expect(shown).not.toContain(false);
          if (formula.kind === "AF") expect(shown).not.toContain(true);
          if (formula.kind === "EF" && answer.kind === "holds") expect(shown).toContain(true);
          if (formula.kind === "AG") expect(shown).toContain(false);
        });
      },
    ),
    { seed: 9, numRuns: 100 },
  ),
);

test("whatever part of a graph decides is true of the whole", () => {
  const decided = new Set<boolean>();
  fc.assert(
    fc.property(structures, ctlFormulas(2, 3), fc.nat(63), (kripke, formula, unexpanded) => {
      const machine = toyMachine(toyOf(kripke));
      const part = new Subgraph(machine, "weak", new Budget(1 << 20));
      for (const node of nodesOf(kripke)) part.add(Int32Array.of(node), 0);
      for (const node of nodesOf(kripke)) {
        if (((unexpanded >> node) & 1) === 0) part.record(node, machine.expand(Int32Array.of(node), 0, 0), false);
      }
      const atoms = [0, 1].map((atom) => Uint8Array.from(kripke.labels, (label) => (label >> atom) & 1));
      const labelling = new Labelling({ graph: part.graph(), complete: false, fairness: "weak", atoms });
      for (const value of [true, false]) {
        const task = labelling.label(new NormalForm().of(formula, value));
        let step = task.next();
        while (!step.done) step = task.next();
        step.value.forEach((sure, node) => {
          if (!sure) return;
          expect(isTrue(withStutter(kripke), "weak", formula, node)).toBe(value);
          if ("operand" in formula && formula.kind !== "not") decided.add(value);
        });
      }
    }),
    { seed: 10, numRuns: 300 },
  );
  expect(decided.size).toBe(2);
});

test("an endless space still answers what its start decides, and nothing else", async () => {
  const toy: Toy = { words: 1, initial: [[0]], next: ([n]) => [[n + 1], [0]] };
  const p: CtlFormula = { kind: "atom", index: 0 };
  const q: CtlFormula = { kind: "atom", index: 1 };
  const formulas: CtlFormula[] = [
    { kind: "EF", operand: p },
    { kind: "AF", operand: p },
    { kind: "EF", operand: q },
    { kind: "AG", operand: { kind: "EF", operand: p } },
  ];
  const { end, answers } = await ask(toy, (n) => (n === 2000 ? 1 : 0), formulas, "none", 1 << 20);
  expect(end.kind).toBe("out-of-memory");
  expect(answers.map((answer) => answer?.kind)).toEqual(["holds", "fails", undefined, undefined]);
});
