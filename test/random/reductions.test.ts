import { describe, expect, test } from "vitest";
import { compareWithUnreduced } from "../../tools/crosscheck/compare";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { render } from "../../tools/crosscheck/tree";

const MODELS = 40;

describe.each(["spin", "reductions"] as const)("random models of the profile %s", (profile) => {
  test("get the same verdicts with and without reductions, and their counterexamples are real", async () => {
    const verdicts = new Set<string>();
    for (let seed = 1; seed <= MODELS; seed++) {
      const text = render(generateModel(seed, profile));
      const comparison = await compareWithUnreduced(text);
      expect(comparison, `seed ${seed}\n${text}`).not.toHaveProperty("symptom");
      if (comparison.kind !== "agreed") continue;
      for (const { check, verdict } of comparison.answers) verdicts.add(`${check.split(":")[0]} ${verdict}`);
    }
    const wanted = ["assertions", "deadlock", "ltl"].flatMap((check) => [`${check} holds`, `${check} violated`]);
    expect([...verdicts]).toEqual(expect.arrayContaining(wanted));
  });
});
