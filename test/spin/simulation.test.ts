import { expect, test } from "vitest";
import { simulationText } from "../../src/cli/spin/runs";
import { modelOf } from "../verify/support";

const RELAY = `chan c = [0] of { int }; int n;
  proctype Reader() { int v; c?v; printf("got %d\\n", v); assert(v < LIMIT) }
  init { do :: _nr_pr < 3 -> run Reader(); n++; c!n od }`;

test.each([
  [100_000, 9001, "depth-limit"],
  [100_000, 9002, "depth-limit"],
  [800, 20_000, "assertion violated"],
])("skimming a run with LIMIT %i for %i steps gives what telling each step does", (limit, maxSteps, ending) => {
  const model = modelOf(`#define LIMIT ${limit}\n${RELAY}`);
  const skimmed = [...simulationText(model, 3, { maxSteps })].join("");
  // Details are asked for, but those of all steps are skipped.
  const told = [...simulationText(model, 3, { maxSteps, statements: true, skip: 2 * maxSteps })].join("");
  expect(skimmed).toBe(told);
  expect(skimmed).toContain(ending);
  expect(skimmed).toContain("got 700\n");
});
