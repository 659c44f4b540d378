import { isSafety } from "../check";
import type { Engine, Problem, Supervisor } from "../engine";
import { unsearched } from "../result";
import { SOLVER_BYTES } from "../solver";
import { prospectOf } from "./wide-data";

const CONSTRUCTS: Readonly<Record<string, string>> = {
  ltl: "a property of cycles: only assertions, deadlock and invariants",
  never: "a never claim",
  ctl: "a CTL formula",
};

export function obstacleSentence(construct: string): string {
  return `The smt engine cannot take ${construct}.`;
}

export function giveUp({ checks }: Problem, supervisor: Supervisor, sentence: string): void {
  supervisor.report({ results: checks.map(({ check }) => unsearched(check, "unsupported", [sentence])), warnings: [] });
}

/** Decides checks of single states with a solver. Its work is in `decide.ts`, and needs a thread. */
export const smtEngine: Engine = {
  name: "smt",
  obstacle: (_, check) => (isSafety(check) ? undefined : obstacleSentence(CONSTRUCTS[check.kind] ?? check.kind)),
  leastBytes: SOLVER_BYTES,
  prospect: prospectOf,
  decide: (problem, supervisor) =>
    giveUp(problem, supervisor, "The smt engine was not tried: there is no thread for the solver."),
};
