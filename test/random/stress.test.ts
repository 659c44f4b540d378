import { beforeAll, describe, expect, test } from "vitest";
import type { Model } from "../../src/ir/model";
import { isSafety, unreducedAnswers } from "../../tools/crosscheck/compare";
import { Dice } from "../../tools/crosscheck/generate/dice";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { type Event, FAILURES } from "../../tools/crosscheck/injector";
import {
  compareUnderStress,
  type Evidence,
  needsWorkers,
  randomFailure,
  STORES,
  type Stress,
  THREAD_ENTRY,
} from "../../tools/crosscheck/stress";
import { render } from "../../tools/crosscheck/tree";
import { type Answer, isSmallerThan, load } from "../../tools/crosscheck/whorl";
import { bundledThreads } from "../support/toy-threads";

const MODELS = 16;
const MIN_STATES = 150;
const MAX_STATES = 2000;

interface Sample {
  readonly seed: number;
  readonly text: string;
  readonly model: Model;
  readonly answers: readonly Answer[];
}

const startThread = bundledThreads(THREAD_ENTRY);
/** One search each: the safety checks of a model together, or one of its other checks. */
const samples = { safety: [] as Sample[], cycles: [] as Sample[] };

beforeAll(async () => {
  for (let seed = 1; samples.safety.length < MODELS; seed++) {
    const text = render(generateModel(seed, "reductions"));
    const loaded = load(text);
    if (loaded.kind === "refused") continue;
    const { model } = loaded;
    if ((await isSmallerThan(model, MIN_STATES)) || !(await isSmallerThan(model, MAX_STATES))) continue;
    const answers = await unreducedAnswers(model);
    samples.safety.push({ seed, text, model, answers: answers.filter(isSafety) });
    for (const answer of answers) if (!isSafety(answer)) samples.cycles.push({ seed, text, model, answers: [answer] });
  }
}, 60_000);

/**
 * Threads are costly to start and take part by chance. So this goes through the samples, from a seeded place, until
 * `event` has happened in so many runs, and fails if it never does.
 */
async function agreeUntil(event: Event, runs: number, list: readonly Sample[], dice: Dice, stressOf: () => Stress) {
  const first = dice.between(0, list.length - 1);
  let seen = 0;
  for (let index = 0; index < 2 * list.length && seen < runs; index++) {
    const { seed, text, model, answers } = list[(first + index) % list.length];
    const evidence: Evidence = new Map();
    const comparison = await compareUnderStress(model, answers, stressOf(), startThread, evidence);
    expect(comparison, `seed ${seed}\n${text}`).toEqual({ kind: "agreed", answers });
    if (evidence.get(event)) seen++;
  }
  expect(seen, `runs with ${event}`).toBe(runs);
}

let seeds = 0;

describe.each(["safety", "cycles"] as const)("random models, searched as if large for %s,", (kind) => {
  describe.each(STORES)("agree with the plain search in the store %s", (store) => {
    test.for([1, 2, 3, 4].map((workers) => ({ workers, dice: new Dice(++seeds) })))(
      "with $workers workers",
      ({ workers, dice }) => {
        const stressOf = () => ({ store, workers, reduce: dice.chance(0.5) });
        return workers === 1
          ? agreeUntil("expansions by the main thread", 6, samples[kind], dice, stressOf)
          : agreeUntil("expansions by workers", 1, samples[kind], dice, stressOf);
      },
    );
  });

  test.for(FAILURES.map((failure) => ({ ...failure, failure, dice: new Dice(++seeds) })))(
    "get no wrong verdict after a failure: $kind in $thread",
    async ({ failure, dice }) => {
      // A table of bits fits any budget.
      const lossy = failure.kind === "small budget" ? "compact" : dice.pick(["compact", "bitstate"] as const);
      for (const store of ["exact", lossy] as const) {
        await agreeUntil("failures", 1, samples[kind], dice, () => ({
          store,
          workers: dice.between(needsWorkers(failure) ? 2 : 1, 4),
          reduce: dice.chance(0.5),
          failure: randomFailure(dice, failure),
        }));
      }
    },
  );
});

test.for([
  { event: "narrowed layouts", workers: 1, runs: 8 },
  { event: "reduced expansions by workers", workers: 4, runs: 2 },
  { event: "provisos applied by workers", workers: 3, runs: 3 },
] as const)("random models keep their verdicts with $event", ({ event, workers, runs }) =>
  agreeUntil(event, runs, samples.safety, new Dice(runs), () => ({ store: "exact", workers, reduce: true })),
);
