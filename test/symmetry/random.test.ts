import { expect, test } from "vitest";
import { generateSymmetricModel } from "../../tools/crosscheck/generate/symmetric";
import { STORES } from "../../tools/crosscheck/stress";
import { compareWithSymmetry, questionFor } from "../../tools/crosscheck/symmetry";
import { render } from "../../tools/crosscheck/tree";
import { bundledThreads } from "../support/toy-threads";

const startThread = bundledThreads("src/node/thread-main.ts");

async function compare(seeds, questionOf) {
  const tally = new Map();
  for (const seed of seeds) {
    const text = render(generateSymmetricModel(seed));
    expect(await compareWithSymmetry(text, questionOf(seed), tally), `seed ${seed}\n${text}`).not.toHaveProperty(
      "symptom",
    );
  }
  return tally;
}

const range = (first, count) => Array.from({ length: count }, (_, index) => first + index);

test("symmetry changes no verdict of a random model, and its counterexamples are real", async () => {
  const tally = await compare(range(1, 60), questionFor);
  const wanted = ["assertions holds", "deadlock holds", "deadlock violated", "ltl holds", "ltl violated"];
  expect([...tally.keys()]).toEqual(
    expect.arrayContaining([
      ...wanted.map((what) => `${what} under symmetry`),
      "audited and symmetric",
      "audited and asymmetric",
    ]),
  );
}, 60_000);

test.each(STORES)(
  "nor does it in the %s store, as a large search on two threads",
  async (store) => {
    const options = { store, workers: 2, startThread, maxBytes: 2 ** 25, tuning: { largeFrom: 4 } };
    const tally = await compare(range(100 + 4 * STORES.indexOf(store), 4), () => ({
      checks: "safety",
      isAudited: false,
      options,
    }));
    expect(tally.get("searched with symmetry")).toBeGreaterThan(0);
  },
  60_000,
);
