import { expect, test } from "vitest";
import { compareBehaviour, settingFor } from "./behaviour";
import { denseModel } from "./dense-models";

const MODELS = 100;

test("random models keep their traces, deadlocks, failures and endless runs, in fewer states", () => {
  const states = { full: 0, reduced: 0 };
  let compared = 0;
  for (let seed = 1; seed <= MODELS; seed++) {
    const sample = denseModel(seed);
    const comparison = compareBehaviour(sample, settingFor(seed));
    if (!comparison) continue;
    compared++;
    expect(comparison.reduced?.facts, `seed ${seed}\n${sample.text}\n${sample.atoms}`).toEqual(comparison.full.facts);
    states.full += comparison.full.states;
    states.reduced += comparison.reduced?.states ?? 0;
  }
  expect(compared).toBeGreaterThan(0.75 * MODELS);
  expect(states.reduced).toBeLessThan(states.full / 2);
}, 120_000);
