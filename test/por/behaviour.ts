import { findComponents } from "../../src/base/components";
import { Coverage } from "../../src/compile/codegen/coverage";
import { generate, layoutNeeds } from "../../src/compile/codegen/generate";
import { layOut } from "../../src/compile/layout/layout";
import { ShapeLearner } from "../../src/compile/shape/learner";
import { simplify } from "../../src/compile/simplify/simplify";
import { constant, type Expression } from "../../src/ir/expression";
import { buildSystem } from "../../src/ir/instance";
import type { Model, ProcessType } from "../../src/ir/model";
import { type Machine, NO_MOVER, Outgrown, Status } from "../../src/machine/machine";
import { createMachine } from "../../src/machine/runtime";
import { planAmpleSets } from "../../src/por/ample";
import { type LoadResult, loadModel } from "../../src/promela/load";
import type { Sample } from "./dense-models";

const MAX_STATES = 3000;
const TRACE_LENGTH = 5;
const PIDS = [0, 1, 2, 3, 4];

export interface Setting {
  /** Which proviso is used, and whether endless runs are compared. */
  readonly purpose: "safety" | "liveness" | "fair liveness";
  /** Guess a narrow shape from the first few states. */
  readonly narrow: boolean;
}

interface State {
  readonly label: string;
  readonly places: string;
  readonly status: number;
  readonly enabled: number;
  readonly steps: readonly { readonly to: number; readonly mover: number }[];
}

export function load(text: string, expressions: readonly string[] = []): Extract<LoadResult, { kind: "loaded" }> {
  const loaded = loadModel({ path: "sample.pml", text, expressions });
  if (loaded.kind === "refused") throw new Error(`${loaded.errors[0].message} in\n${text}`);
  return loaded;
}

function explore(machine: Machine, atomCount: number, limit: number): State[] | undefined {
  const { words } = machine.code;
  const stored: Int32Array[] = [];
  const numbers = new Map<string, number>();
  const successors = (count: number): State["steps"] =>
    Array.from({ length: count }, (_, at) => {
      const state = machine.successors.slice(at * words, (at + 1) * words);
      const to = numbers.get(state.join()) ?? stored.push(state) - 1;
      numbers.set(state.join(), to);
      return { to, mover: machine.movers[at] };
    });
  successors(machine.start());
  const states: State[] = [];
  for (const state of stored) {
    if (states.length > limit) return undefined;
    let steps = successors(machine.expand(state, 0, 0));
    if (machine.status[0] & Status.NeedsProviso && steps.every(({ to }) => to <= states.length)) {
      steps = successors(machine.expandFully(state, 0, 0));
    }
    const [status, enabled] = [machine.status[0], machine.enabled[0] ?? 0];
    const values = [...machine.probe(state, 0)];
    const label = values.slice(0, atomCount).map((value) => Number(value !== 0));
    states.push({ label: label.join(""), places: values.slice(atomCount).join(), status, enabled, steps });
  }
  return states;
}

/** The states on a cycle that never changes the label; with `fair`, on a weakly fair one. */
function lingering(states: readonly State[], fair: boolean): Set<number> {
  const silent = states.map(({ label, steps }) => steps.filter(({ to }) => states[to].label === label));
  const { members, componentOf } = findComponents(silent.map((steps) => steps.map(({ to }) => to)));
  const cycles = members.filter((component, index) => {
    const movers = component
      .flatMap((at) => silent[at].filter(({ to }) => componentOf[to] === index))
      .map(({ mover }) => mover);
    const rests = (pid: number): boolean =>
      component.some((at) => !(states[at].status & Status.Reduced) && !((states[at].enabled >> pid) & 1));
    return (
      movers.length > 0 &&
      (!fair || movers.includes(NO_MOVER) || PIDS.every((pid) => movers.includes(pid) || rests(pid)))
    );
  });
  return new Set(cycles.flat());
}

/** Every short sequence of distinct labels, with the deadlocks and endless runs that can follow it. */
function describe(states: readonly State[], { purpose }: Setting): string[] {
  const endless = purpose === "safety" ? new Set() : lingering(states, purpose === "fair liveness");
  const facts = new Set(states.some(({ status }) => status & Status.Failed) ? ["fails"] : []);
  const traces = [{ trace: [states[0].label], reached: new Set([0]) }];
  for (const { trace, reached } of traces) {
    const onward = new Map<string, Set<number>>();
    facts.add(`${trace}`);
    for (const at of reached) {
      const { label, places, status, steps } = states[at];
      if (status & Status.Deadlocked) facts.add(`${trace} deadlock at ${places}`);
      if (endless.has(at)) facts.add(`${trace} for ever`);
      for (const { to } of steps) {
        const next = states[to].label;
        if (next === label) reached.add(to);
        else onward.set(next, (onward.get(next) ?? new Set<number>()).add(to));
      }
    }
    if (trace.length < TRACE_LENGTH)
      for (const [label, next] of onward) traces.push({ trace: [...trace, label], reached: next });
  }
  return [...facts].sort();
}

export interface Behaviour {
  readonly facts: readonly string[];
  readonly states: number;
}

function behaviourOf(
  model: Model,
  observed: readonly Expression[],
  claim: ProcessType,
  setting: Setting,
  reduce: boolean,
): Behaviour | undefined {
  const hasClaim = setting.purpose !== "safety";
  const fair = setting.purpose === "fair liveness";
  const places = PIDS.map((pid): Expression => ({ kind: "processQuery", query: "location", pid: constant(pid) }));
  const machineOptions = {
    fair,
    probes: [...observed, ...places],
    claims: hasClaim ? [{ body: claim, stutter: true }] : [],
  };
  const learner = new ShapeLearner(model);
  const coverage = new Coverage(model);
  const executed = (): string[] =>
    model.processTypes.flatMap(({ name, transitions }, type) =>
      transitions.filter((transition) => coverage.has(type, transition, "ran")).map(({ id }) => `${name} runs ${id}`),
    );
  for (;;) {
    const isSampling = reduce && setting.narrow && !learner.isNarrow;
    const system = buildSystem(model, learner.shape());
    const plan = reduce ? planAmpleSets(system, { observed, fair, hasClaim }) : undefined;
    const { code, context } = generate(system, {
      mode: "search",
      coverage,
      plan,
      ...machineOptions,
      profile: isSampling,
    });
    const machine = createMachine(code, Number.POSITIVE_INFINITY, {
      observe: (cell, value) => learner.sawValue(context.cells.at(cell), value),
      observeProcess: (index) => learner.sawProcess(system.processes[index]),
    });
    try {
      const states = explore(machine, observed.length, isSampling ? 5 : MAX_STATES * (reduce ? 2 : 1));
      if (!isSampling) return states && { facts: [...describe(states, setting), ...executed()], states: states.length };
      learner.startNarrowing((shape) => layOut(buildSystem(model, shape), layoutNeeds(model, machineOptions)).words);
    } catch (error) {
      if (!(error instanceof Outgrown)) throw error;
      learner.learn(error.miss);
    }
  }
}

/** All that a stutter-invariant property can tell about a model, with and without reductions. Undefined if too large. */
export function compareBehaviour(
  { text, atoms }: Sample,
  setting: Setting,
): { full: Behaviour; reduced?: Behaviour } | undefined {
  const loaded = load(`${text}\nnever { do :: true od }`, atoms);
  const { model } = loaded;
  const [property] = model.properties;
  if (property.kind !== "never") throw new Error("a sample has no properties of its own");
  const observed = loaded.expressions.map(({ expression }) => expression);
  const full = behaviourOf(model, observed, property.claim, setting, false);
  return (
    full && {
      full,
      reduced: behaviourOf(simplify(model, { observed, reduce: true }), observed, property.claim, setting, true),
    }
  );
}

export function settingFor(seed: number): Setting {
  const purposes = ["safety", "liveness", "safety", "liveness", "fair liveness"] as const;
  return { purpose: purposes[seed % purposes.length], narrow: seed % 3 === 0 };
}
