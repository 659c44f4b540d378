import { CENSUS_CHECK } from "../engines/check";
import type { CheckResult } from "../engines/result";
import type { VerifyOptions } from "./options";

/** Adds what to try next to a result that ran out of memory. */
export function withAdvice(result: CheckResult, { store = "exact", reduce = true }: VerifyOptions): CheckResult {
  const { check, verdict, notes } = result;
  if (verdict.kind !== "inconclusive" || verdict.reason !== "memory-limit" || check === CENSUS_CHECK) return result;
  const canBeLossy = store !== "bitstate" && !check.startsWith("ctl:");
  const advice = [
    `Try ${reduce ? "" : "leaving out --reduce none, "}a larger --max-memory or a smaller model.`,
    ...(canBeLossy ? ["--store bitstate looks for faults in far more states, but proves nothing."] : []),
  ];
  return { ...result, notes: [...notes, advice.join(" ")] };
}
