/** The outcome of `whorl stats` as plain data. */

import type { Diagnostic } from "../base/diagnostic";
import type { EngineName, InconclusiveReason } from "../engines/result";
import type { Census } from "../system/census";
import type { Report } from "./report";

export interface StatsReport {
  /** One, unless the model was refused. */
  readonly results: readonly Stats[];
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

/** Unless it is `complete`, the figures are those of the states that were seen, and so lower bounds. */
export interface Stats extends Census {
  readonly model: string;
  readonly complete: boolean;
  readonly reason?: InconclusiveReason;
  readonly engine?: EngineName;
  readonly states: number;
  readonly exactStates?: string;
  /** 0 where the engine does not count them. */
  readonly transitions: number;
  readonly depth: number;
  readonly seconds: number;
  readonly notes: readonly string[];
}

const NO_CENSUS: Census = { variables: [], channels: [], processes: [], statements: [] };

export function statsReportOf({ results, errors, warnings }: Report): StatsReport {
  const stats = results.slice(0, 1).map((result): Stats => {
    const { model, engine, states, exactStates, transitions, depth, seconds, notes, census = NO_CENSUS } = result;
    const reason = result.verdict === "inconclusive" ? result.reason : undefined;
    const figures = { states, exactStates, transitions, depth, seconds };
    return { model, complete: reason === undefined, reason, engine, ...figures, notes, ...census };
  });
  return { results: stats, errors, warnings };
}
