import { describe, expect, test } from "vitest";
import { AS_IF_LARGE, compareWithUnreduced } from "../../tools/crosscheck/compare";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { render } from "../../tools/crosscheck/tree";

const MODELS = 40;

describe.each(["spin", "reductions"] as const)("random models of the profile %s", (profile) => {
  test("get the same verdicts with and without reductions and narrowing, and their counterexamples are real", async () => {
    const verdicts = new Set<string>();
    let compared = 0;
    for (let seed = 1; seed <= MODELS; seed++) {
      const text = render(generateModel(seed, profile));
      const comparison = await compareWithUnreduced(text, seed % 2 === 0 ? AS_IF_LARGE : undefined);
      expect(comparison, `seed ${seed}\n${text}`).not.toHaveProperty("symptom");
      if (comparison.kind !== "agreed") continue;
      compared++;
      for (const { check, verdict } of comparison.answers) verdicts.add(`${check.split(":")[0]} ${verdict}`);
    }
    expect(compared).toBeGreaterThan(MODELS / 2);
    const wanted = ["assertions", "deadlock", "ltl"].flatMap((check) => [`${check} holds`, `${check} violated`]);
    expect([...verdicts]).toEqual(expect.arrayContaining(wanted));
  });
});
