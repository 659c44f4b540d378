import { expect, test } from "vitest";
import { withinWork } from "../../src/base/limits";
import { Compiler } from "../../src/compile/compiler";
import { closedSource } from "../../src/compile/source";
import { runJob } from "../../src/engines/explicit/session";
import { Status } from "../../src/machine/machine";
import { createSafetySearch } from "../../src/search/safety-search";
import { assign, choice, END, step, take, when } from "../../src/system/command";
import { Interpreter } from "../../src/system/interpreter";
import type { TransitionSystem } from "../../src/system/system";
import { binary, constant, joined, read, ZERO } from "../../src/system/term";
import { VariableTable } from "../../src/system/variable";

/** Two users take two locks in opposite orders, and a spooler works off 500 jobs. */
const MARKING = { idleA: 1, holdsA: 0, busyA: 0, idleB: 1, holdsB: 0, busyB: 0, left: 1, right: 1, jobs: 500, done: 0 };
const TRANSITIONS = [
  [["idleA", "left"], ["holdsA"]],
  [["holdsA", "right"], ["busyA"]],
  [["busyA"], ["idleA", "left", "right"]],
  [["idleB", "right"], ["holdsB"]],
  [["holdsB", "left"], ["busyB"]],
  [["busyB"], ["idleB", "left", "right"]],
  [["jobs"], ["done"]],
];

function net(): TransitionSystem {
  const variables = new VariableTable();
  const places = Object.fromEntries(
    Object.keys(MARKING).map((name) => [name, variables.declare({ name, type: { bits: 16, signed: false } })]),
  );
  const add = (tokens: number) => (name: string) =>
    assign(places[name], binary("+", read(places[name]), constant(tokens)));
  const marked = (names: string[]) =>
    joined(
      "&&",
      names.map((name) => read(places[name])),
    );
  const firings = TRANSITIONS.map(([inputs, outputs], transition) =>
    step({ pid: 0, transition }, when(marked(inputs), take([...inputs.map(add(-1)), ...outputs.map(add(1))], END))),
  );
  return {
    variables,
    initial: take(
      Object.entries(MARKING).map(([name, tokens]) => add(tokens)(name)),
      END,
    ),
    next: { kind: "turn", process: 0, next: choice(firings) },
    validEnd: ZERO,
    diverged: variables.declare({ name: "diverged", type: { bits: 1, signed: false } }),
    invariants: [binary("==", marked(["busyA", "busyB"]), ZERO)],
    labels: [],
    ampleSets: () => [],
    eventCount: 0,
  };
}

test.each([
  ["the interpreter", Infinity],
  ["generated code", undefined],
])("a Petri net that is built by hand is checked by %s", async (name, interpretedStates) => {
  const options = { marks: new Uint8Array(), maxBytes: 2 ** 28, interpretedStates };
  const found = await runJob(
    {
      checks: ["deadlock", "exclusion"],
      compiler: new Compiler(closedSource(net()), options),
      search: (machine, settings) => createSafetySearch(machine, Status.Deadlocked | Status.FirstInvariant, settings),
      conclude: ({ end, findings, statistics, compiled }) => ({
        end: end.kind,
        isInterpreted: compiled.isInterpreted,
        states: statistics.states,
        goals: [...findings.keys()],
        firings: Array.from(compiled.explainer().run(findings.get(Status.Deadlocked)).choices, (one) => one.transition),
      }),
    },
    {},
  );
  expect({ ...found, firings: found.firings.toSorted() }).toEqual({
    end: "complete",
    isInterpreted: name === "the interpreter",
    states: 6 * 501,
    goals: [Status.Deadlocked],
    firings: [0, 3, ...Array(500).fill(6)],
  });
});

test("the interpreter can be stopped among options that are all blocked", () => {
  const interpreter = new (class extends Interpreter {
    end() {}
    resume() {}
    fault() {}
  })(new VariableTable());
  const place = new VariableTable().declare({ name: "empty", type: { bits: 1, signed: false } });
  const blocked = choice(Array.from({ length: 40_000 }, () => when(read(place), END)));
  expect(withinWork(1e6, () => interpreter.run(blocked))).toBe(false);
  expect(withinWork(1000, () => interpreter.run(blocked))).toBeUndefined();
});
