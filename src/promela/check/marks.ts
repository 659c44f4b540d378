import type { ProcessType } from "../../ir/model";
import type { Problems } from "../problems";

/** Cycles are looked for among stored states, so a label that marks none could pass for a proof. */
export function checkHiddenAccepts({ locations, transitions, start }: ProcessType, problems: Problems): void {
  const stored = new Set([start, ...transitions.flatMap(({ target, atomic }) => (atomic ? [] : [target]))]);
  for (const [at, { accept, insideDStep, span }] of locations.entries()) {
    if (!accept || (stored.has(at) && !insideDStep)) continue;
    const message =
      "an accept label marks this point inside an atomic sequence or d_step, where it counts only if the process blocks";
    problems.warn(span, `${message}; put it before or after the sequence`);
  }
}
