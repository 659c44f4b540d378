import { findComponents } from "../../src/base/components";
import { Compiler } from "../../src/compile/compiler";
import { Events } from "../../src/compile/lower/events";
import { PromelaSource } from "../../src/compile/lower/promela-source";
import { simplify } from "../../src/compile/simplify/simplify";
import { constant, type Expression } from "../../src/ir/expression";
import type { Model, ProcessType } from "../../src/ir/model";
import { type Machine, NO_MOVER, Status } from "../../src/machine/machine";
import { type LoadResult, loadModel } from "../../src/promela/load";
import { onSoundMachine } from "../support/explore";
import type { Sample } from "./dense-models";

const MAX_STATES = 3000;
const TRACE_LENGTH = 5;
const PIDS = [0, 1, 2, 3, 4];

export interface Setting {
  /** Which proviso is used, and whether endless runs are compared. */
  readonly purpose: "safety" | "liveness" | "fair liveness";
  /** Run generated code, under narrow bounds. */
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
  const purpose = { labels: [...observed, ...places], claim: hasClaim ? { body: claim, stutter: true } : undefined };
  const source = new PromelaSource(model, purpose, reduce ? { observed, fair } : undefined);
  const events = new Events(model);
  const marks = new Uint8Array(events.count);
  const compiler = new Compiler(source, { marks, fair, maxBytes: 1 << 28, interpretedStates: Infinity });
  if (reduce && setting.narrow) compiler.improve();
  const states = onSoundMachine(compiler, ({ machine }) =>
    explore(machine, observed.length, MAX_STATES * (reduce ? 2 : 1)),
  );
  const executed = model.processTypes.flatMap(({ name, transitions }, type) =>
    transitions
      // Which finished processes can be removed depends on the order of starts, and no report tells.
      .filter(({ action }) => action.kind !== "exit")
      .filter((transition) => marks[events.numberOf(type, transition, "ran")])
      .map(({ id }) => `${name} runs ${id}`),
  );
  return states && { facts: [...describe(states, setting), ...executed], states: states.length };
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
