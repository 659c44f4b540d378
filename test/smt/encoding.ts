import { describe, expect, test } from "vitest";
import { Xorshift } from "../../src/base/xorshift";
import { instancesFor, ModelLowering } from "../../src/compile/lower/model-lowering";
import { BitVectors } from "../../src/engines/smt/bit-vectors";
import { certifies } from "../../src/engines/smt/certificate";
import { Encoding } from "../../src/engines/smt/encoding";
import type { Formulas } from "../../src/engines/smt/formulas";
import { Frame } from "../../src/engines/smt/frame";
import { Integers, isLinear } from "../../src/engines/smt/integers";
import { Algebra } from "../../src/engines/smt/linear";
import { opened, termsOf } from "../../src/engines/smt/open-system";
import { complete, type Formula } from "../../src/engines/solver";
import type { BinaryOperator } from "../../src/ir/expression";
import { loadModel } from "../../src/promela/load";
import type { CommandOf } from "../../src/system/command";
import { Flattener } from "../../src/system/flat/flattener";
import { ANY_VALUE, type FlatTerm, Terms, valueIn } from "../../src/system/flat/terms";
import { Interpreter } from "../../src/system/interpreter";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { render } from "../../tools/crosscheck/tree";
import { modelOf } from "../verify/support";
import { z3 } from "./support";

const bitVectors = new BitVectors(z3);
const theoriesFor = (terms: FlatTerm[]) => (isLinear(terms) ? [bitVectors, new Integers(z3)] : [bitVectors]);

/** Of formulas without variables. */
const evaluate = (() => {
  const solver = z3.solver();
  complete(solver.isSatisfiable());
  return (formulas: Formula[]) => solver.values(formulas).map((value) => value | 0);
})();

const EDGES = [0, 1, 2, 3, 7, 31, 32, 33, 127, 128, 255, 256, 32767, 32768, 65535, 65536, 2 ** 30, 2 ** 31 - 1]
  .flatMap((value) => [value, -value | 0])
  .concat(ANY_VALUE.low);

test("random terms have the same value in both theories and in normal form, at the edges of each type", () => {
  const random = new Xorshift();
  const terms = new Terms();
  const algebra = new Algebra(terms);
  const ranges = [ANY_VALUE, ANY_VALUE, { low: -32768, high: 32767 }, { low: 0, high: 255 }, { low: 0, high: 1 }];
  const operators = "+ + - - * / % & | ^ << >> == != < <= && ||".split(" ") as BinaryOperator[];
  const constant = () => terms.constant(random.pick(EDGES));
  const term = (depth: number): FlatTerm => {
    const slot = random.pick([...ranges.keys()]);
    if (depth === 0) return terms.slot(slot, ranges[slot]);
    const [kind, left] = [random.fraction(), term(depth - 1)];
    if (kind < 0.1) return terms.conditional(left, term(depth - 1), constant());
    if (kind < 0.2) return terms.binary(">>", terms.binary("<<", left, terms.constant(16)), terms.constant(16));
    return terms.binary(random.pick(operators), left, kind < 0.6 ? constant() : term(depth - 1));
  };
  const samples = Array.from({ length: 600 }, (_, at) => term(1 + (at % 3)));
  const linear = samples.filter((one) => isLinear([one]));
  expect(linear.length).toBeGreaterThan(200);
  for (let round = 0; round < 8; round++) {
    const state = ranges.map(({ low, high }) => random.pick(EDGES.filter((one) => low <= one && one <= high)));
    const values = (all: FlatTerm[]) => all.map((one) => valueIn(state, one));
    const encoded = (make: Formulas, all: FlatTerm[]) => {
      const encoding = new Encoding(make, (slot) => make.constant(state[slot]));
      return evaluate(all.map((one) => encoding.number(one)));
    };
    expect(encoded(bitVectors, samples)).toEqual(values(samples));
    expect(encoded(new Integers(z3), linear)).toEqual(values(linear));
    expect(values(samples.map((one) => algebra.normal(one)))).toEqual(values(samples));
  }
});

class Successors extends Interpreter {
  found: Int32Array[] = [];
  hasFault = false;
  size = 0;

  protected end() {
    this.found.push(Int32Array.from({ length: this.size }, (_, slot) => this.state.get(slot)));
  }

  protected resume({ procedure, otherwise }: CommandOf<"resume" | "merge">) {
    if (!this.run(procedure.body())) this.run(otherwise);
  }

  protected fault() {
    this.hasFault = true;
  }
}

function systemsOf(model: ReturnType<typeof modelOf>) {
  const system = new ModelLowering(instancesFor(model, {}), {}).system();
  return { system, open: opened(new Flattener(system).flatten(), () => false) };
}

/** Along a random run, compares each state's successors and faults. Gives the number of states. */
function compareSteps(model: ReturnType<typeof modelOf>, steps: number): number {
  const { system, open } = systemsOf(model);
  const { terms, commands, slots, faults, outgrown, initial } = open;
  if (open.isInner !== terms.false || commands.length > 150) return 0;
  const fails = terms.any(faults.map(({ guard }) => guard));
  const theories = theoriesFor([...commands.flatMap(termsOf), fails]);
  const [interpreter, random] = [new Successors(system.variables), new Xorshift()];
  let compared = 0;
  for (let state = initial.at(0); state && compared < steps && !valueIn(state, terms.any(outgrown)); compared++) {
    Object.assign(interpreter, { found: [], hasFault: false, size: state.length });
    for (const [slot, value] of state.entries()) interpreter.state.set(slot, value);
    interpreter.run(system.next);
    const wanted = new Set(interpreter.found.map((next) => slots.map((slot) => next[slot]).join()));
    for (const make of theories) {
      const frame = Frame.known(make, open, state);
      const [isFaulty, ...enabled] = evaluate(
        [fails, ...commands.map(({ guard }) => guard)].map((one) => frame.truth(one)),
      );
      const nexts = commands.filter((_, at) => enabled[at]).map((command) => frame.after(command));
      expect(new Set(nexts.map((next) => evaluate(slots.map(next.slots)).join()))).toEqual(wanted);
      expect(isFaulty).toBe(Number(interpreter.hasFault));
    }
    state = random.pick(interpreter.found);
  }
  return compared;
}

describe("the encoding takes the interpreter's steps", () => {
  test("in random models", () => {
    let compared = 0;
    for (let seed = 1; seed <= 20; seed++) {
      const loaded = loadModel({ path: "model.pml", text: render(generateModel(seed, "reductions")) });
      if (loaded.kind === "loaded") compared += compareSteps(loaded.model, 12);
    }
    expect(compared).toBeGreaterThan(80);
  });

  test.each([
    ["bit x = 1", 1],
    ["byte x = 254", 255],
    ["short x = 32766", 32767],
    ["short x = -32767", -32768],
    ["int x = 2147483646", 2147483647],
    ["int x = -2147483647", -1],
    ["unsigned x : 3 = 6", 7],
    ["unsigned x : 31 = 2147483646", 2147483647],
  ])("at the edge of %s", (declaration, edge) => {
    const options = [
      "x + 1",
      "x - 1",
      "x + 2",
      "-x",
      "~x",
      "x * 3",
      `x / ${edge}`,
      "x % 4",
      "x / 4",
      "x >> 1",
      "x << 7",
      "7 / x",
    ];
    for (const used of [options, options.filter((one) => !/~|7 \//.test(one))]) {
      const text = `${declaration}; init { do ${used.map((value) => `:: x = ${value}`).join(" ")} od }`;
      expect(compareSteps(modelOf(text), 4)).toBe(4);
    }
  });
});

describe("the check of a proof", () => {
  const { open } = systemsOf(modelOf("int x, y; init { do :: d_step { x++; y = y + 2 } od }"));
  const { terms } = open;
  const [x, y] = [...open.readers]
    .filter(([slot]) => !open.listed.has(slot))
    .sort(([a], [b]) => a - b)
    .map(([, term]) => term);
  const isTwice = terms.binary("==", y, terms.binary("+", x, x));
  const isOdd = terms.truth(terms.binary("&", y, terms.true));
  const isNegative = terms.binary("<", x, terms.false);

  test.each([
    ["passes an inductive invariant", [isTwice], 0, isOdd, true],
    ["passes a step of induction", [], 1, isOdd, true],
    ["refuses one that does not exclude the violation", [], 0, isOdd, false],
    ["refuses one that is false at first", [isOdd], 0, terms.not(isOdd), false],
    ["refuses one that holds only until a number wraps", [terms.not(isNegative)], 0, isNegative, false],
    ["refuses induction without its base", [], 1, terms.not(isOdd), false],
  ])("%s", (_, facts, depth, bad, wanted) => {
    expect(complete(certifies(bitVectors, open, { facts, depth }, bad))).toBe(wanted);
  });
});
