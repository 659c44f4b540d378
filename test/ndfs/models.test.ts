import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadModel } from "../../src/promela/load";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import type { VerifyOptions } from "../../src/verify/options";
import { verifyModel } from "../../src/verify/verify";
import { bundledThreads } from "../support/toy-threads";

const startThread = bundledThreads("src/node/thread-main.ts");

/** The verdicts of an LTL formula and of its CTL equivalent, each counterexample confirmed without any search. */
async function verdicts(text: string, ltl: string, ctl: string, options: VerifyOptions) {
  const loaded = loadModel({ path: "model.pml", text, ltl: [ltl], ctl: [ctl] });
  if (loaded.kind === "refused") throw new Error(loaded.errors[0].message);
  const { results } = await verifyModel(loaded.model, { ...options, checks: loaded.requested });
  return results.map(({ verdict }) => {
    if (verdict.kind !== "violated") return verdict.kind;
    return confirmViolation(loaded.model, results[0].check, options.fairness ?? "none", verdict.run).kind;
  });
}

test.each([
  ["none", "confirmed"],
  ["weak", "holds"],
] as const)("threads record the graph, fairness %s", async (fairness, expected) => {
  const text = readFileSync(new URL("../../models/peterson.pml", import.meta.url), "utf8");
  // Arrays of 4 GB, which are only reserved, must reach the threads whole.
  const options = { fairness, reduce: false, maxBytes: 2 ** 32, workers: 2, startThread, tuning: { largeFrom: 1 } };
  const [trying, critical] = ["User[0]@trying", "User[0]@critical"];
  const found = await verdicts(text, `[] (${trying} -> <> ${critical})`, `AG (${trying} -> AF ${critical})`, options);
  expect(found).toEqual([expected, expected]);
});

test.each([
  ["weak", "confirmed"],
  ["strong", "holds"],
] as const)("%s fairness tells apart more than 32 processes", async (fairness, expected) => {
  const text = `bool open, done;
    active [39] proctype Idle() { do :: skip od }
    active proctype Door() { do :: open = !open od }
    active proctype Guest() { open -> done = true }`;
  expect(await verdicts(text, "<> done", "AF done", { fairness })).toEqual([expected, expected]);
});

test.each([
  ["compact", "none", "confirmed"],
  ["bitstate", "none", "confirmed"],
  ["compact", "weak", "inconclusive"],
] as const)("threads share a %s store, fairness %s", async (store, fairness, expected) => {
  const text = readFileSync(new URL("../../models/peterson.pml", import.meta.url), "utf8");
  const options = { store, fairness, maxBytes: 2 ** 32, workers: 2, startThread, tuning: { largeFrom: 1 } };
  const [found] = await verdicts(text, "[] (User[0]@trying -> <> User[0]@critical)", "true", options);
  expect(found).toBe(expected);
});
