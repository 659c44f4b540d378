import { describe, expect, test } from "vitest";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { compareWithInterpreter } from "../../tools/crosscheck/interpreter";
import { render } from "../../tools/crosscheck/tree";

const MODELS = 50;

describe.each(["spin", "reductions"] as const)("on random models of the profile %s", (profile) => {
  test("generated code and the interpreter give each state the same successors, in order, and the same status", () => {
    let states = 0;
    for (let seed = 1; seed <= MODELS; seed++) {
      const text = render(generateModel(seed, profile));
      const comparison = compareWithInterpreter(text, seed);
      expect(comparison, `seed ${seed}\n${text}`).not.toHaveProperty("symptom");
      if ("states" in comparison) states += comparison.states;
    }
    expect(states).toBeGreaterThan(50 * MODELS);
  });
});
