import { BoundsLearner } from "../../src/compile/bounds/learner";
import { sampleByWalks } from "../../src/compile/bounds/sampling";
import { generate } from "../../src/compile/codegen/generate";
import { InterpretedMachine } from "../../src/compile/interpreted-machine";
import { PackedCodec, type StateCodec } from "../../src/compile/layout/codec";
import { PromelaSource } from "../../src/compile/lower/promela-source";
import { claimCheckOf } from "../../src/engines/explicit/claim-plan";
import { reduceFor } from "../../src/engines/explicit/reductions";
import type { Model } from "../../src/ir/model";
import { type Machine, Outgrown, Status } from "../../src/machine/machine";
import { createMachine } from "../../src/machine/runtime";
import { planCheck } from "../../src/verify/checks";
import { load } from "./whorl";

export type Agreement = { readonly states: number } | { readonly symptom: string };

const MAX_STATES = 300;
const ROOM = { maxFanOut: 1 << 12, maxLoopBytes: 1 << 20 };

function sourceOf(model: Model, seed: number, fair: boolean): PromelaSource {
  const linear = model.properties.filter(({ kind }) => kind !== "ctl");
  const planned = seed % 4 < 2 && linear.length > 0 ? planCheck(model, linear[seed % linear.length].check) : undefined;
  const check = planned?.kind === "ltl" || planned?.kind === "never" ? claimCheckOf(model, planned) : undefined;
  const claim = check && "body" in check ? check : undefined;
  const reduced = reduceFor(model, { observed: [], ...claim, fair }, { reduce: seed % 3 !== 0 });
  return new PromelaSource(
    reduced.model,
    { claim, invariants: claim?.invariants, labels: claim?.observed },
    reduced.ample,
  );
}

/** All that a search can learn from one call. */
function outcomeOf(machine: Machine, count: number): string {
  const status = machine.status[0];
  const enabled = status & Status.Reduced ? [] : [...machine.enabled];
  return `status ${status}, movers ${machine.movers.subarray(0, count)}, enabled ${enabled.join().replace(/(,|^)[0,]*$/, "")}`;
}

function compare(plain: InterpretedMachine, generated: Machine, codec: StateCodec): Agreement {
  const { words } = generated.code;
  const pairs = new Map<number, Int32Array>();
  function differs(call: (machine: Machine) => number, isFirst = false): string | undefined {
    const [count, expected] = [call(generated), call(plain)];
    const [found, wanted] = [outcomeOf(generated, count), outcomeOf(plain, expected)];
    if (found !== wanted && !(isFirst && count === expected && generated.status[0] === plain.status[0]))
      return `${found} in place of ${wanted}`;
    for (let index = 0; index < count; index++) {
      const stored = generated.successors.slice(index * words, (index + 1) * words);
      if (!codec.isStoredAs(plain.decode(plain.successors.subarray(index)), stored))
        return `successor ${index} differs`;
      if (!codec.isStoredAs(codec.decode(stored), stored)) return `successor ${index} is not decoded`;
      if (pairs.size < MAX_STATES) pairs.set(plain.successors[index], stored);
    }
    return undefined;
  }
  let symptom = differs((machine) => machine.start(), true);
  for (const [id, stored] of pairs) {
    const stateFor = (machine: Machine): Int32Array => (machine === plain ? Int32Array.of(id) : stored);
    const observed = (machine: Machine): string => {
      const values = machine.probe(stateFor(machine), 0).join();
      return `${machine.classify(stateFor(machine), 0)} ${machine.status[0] === 0 ? values : "fails"}`;
    };
    symptom ??= differs((machine) => machine.expand(stateFor(machine), 0, 0));
    symptom ??= differs((machine) => machine.expandFully(stateFor(machine), 0, 0));
    symptom ??= observed(generated) === observed(plain) ? undefined : "the labels differ";
  }
  return symptom ? { symptom } : { states: pairs.size };
}

/**
 * Runs generated code and the interpreter side by side on the first states of a model. The seed chooses a claim, the
 * reductions, fairness and whether printing is lazy.
 */
export function compareWithInterpreter(text: string, seed: number): Agreement {
  const loaded = load(text);
  if (loaded.kind === "refused") return { states: 0 };
  const fair = seed % 5 === 0;
  const source = sourceOf(loaded.model, seed, fair);
  const learner = new BoundsLearner(source);
  sampleByWalks(source.system, learner.seen, 50);
  for (;;) {
    const bounds = learner.narrow();
    const system = source.reduced?.(bounds) ?? source.system;
    const [marks, plainMarks] = [new Uint8Array(system.eventCount), new Uint8Array(system.eventCount)];
    const { layout, describe, print } = generate(system, bounds, {
      marks,
      fair,
      maxEagerLocations: seed % 7 < 2 ? 0 : undefined,
    });
    const plain = new InterpretedMachine(system, {
      ...ROOM,
      marks: plainMarks,
      fair,
      maxWrites: Infinity,
      maxBytes: Infinity,
    });
    try {
      const agreement = compare(
        plain,
        createMachine(describe(ROOM), print()),
        new PackedCodec(layout, system.variables),
      );
      return "states" in agreement && marks.join() !== plainMarks.join() ? { symptom: "the events differ" } : agreement;
    } catch (error) {
      if (!(error instanceof Outgrown)) throw error;
      if (error.miss.kind !== "value") return { states: 0 };
      learner.learn(system.variables.all[error.miss.variable], error.miss.value);
    }
  }
}
