import type { Report } from "../report/report";

export const ExitStatus = { Holds: 0, Violated: 1, BadInput: 2, Inconclusive: 3, Bug: 4 } as const;

export function exitStatusOf({ results, errors, warnings }: Report, denyWarnings = false): number {
  if (errors.length > 0) return ExitStatus.BadInput;
  if (denyWarnings && warnings.length > 0) return ExitStatus.Violated;
  if (results.some(({ verdict }) => verdict === "violated")) return ExitStatus.Violated;
  return results.some(({ verdict }) => verdict === "inconclusive") ? ExitStatus.Inconclusive : ExitStatus.Holds;
}
