import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Fairness } from "../../src/machine/search";
import { loadModelFile } from "../../src/node/model-file";
import { verifyModel } from "../../src/verify/verify";

/** One line of a `cases.jsonl`. The answers are SPIN 6.5.2's, unless a `note` on the line says why not. */
interface Case {
  readonly model: string;
  readonly defines?: readonly string[];
  readonly checks?: readonly { readonly check: string; readonly verdict: string; readonly fair?: Fairness }[];
  /** Stored states of the search for assertions, without reductions. */
  readonly states?: number;
  /** The model must be refused, with its first error on `line`. */
  readonly rejected?: string;
  readonly line?: number;
}

const GENERATED = { narrowFrom: 0 };
/** Whether to reduce, and whether to generate code although the interpreter would finish. */
const SETTINGS = [
  [false, undefined],
  [true, undefined],
  [true, GENERATED],
] as const;

describe.each(["rules", "reports", "corners"])("%s", (name) => {
  const folder = join(import.meta.dirname, name);
  const lines = readFileSync(join(folder, "cases.jsonl"), "utf8").trim().split("\n");
  const cases = lines.map((line): Case => JSON.parse(line));

  it.each(cases)("$model", async ({ model, defines, checks = [], states, rejected, line }) => {
    const loaded = loadModelFile(join(folder, model), { defines });
    expect(loaded.kind === "refused" ? loaded.errors[0] : "loaded").toEqual(
      rejected ? expect.objectContaining({ line }) : "loaded",
    );
    if (loaded.kind === "refused") return;

    for (const fairness of new Set(checks.map(({ fair }) => fair))) {
      const wanted = checks.filter(({ fair }) => fair === fairness).map(({ check, verdict }) => ({ check, verdict }));
      for (const [reduce, tuning] of SETTINGS) {
        const options = { checks: wanted.map(({ check }) => check), fairness, reduce, tuning };
        const { results } = await verifyModel(loaded.model, options);
        const found = results.map(({ check, verdict }) => ({ check, verdict: verdict.kind }));
        expect(found, JSON.stringify({ fairness, reduce, tuning })).toEqual(wanted);
      }
    }
    if (states === undefined) return;
    for (const tuning of [undefined, GENERATED]) {
      const { results } = await verifyModel(loaded.model, { checks: ["assertions"], reduce: false, tuning });
      expect(results[0].states).toBe(states);
    }
  });
});
