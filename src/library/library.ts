import type { Report } from "../report/report";
import type { StatsReport } from "../report/stats";
import type { Host } from "./host";
import type { ModelSource } from "./model-source";
import type { SourceOptions, VerifyOptions } from "./options";
import { type ParsedModel, parse } from "./parse";
import { type SimulateOptions, type SimulationReport, simulateRuns } from "./simulate";
import { type StatsOptions, statsWithSources } from "./stats";
import type { Refusal } from "./subject";
import { verify } from "./verify";

export interface Library {
  /** Gives each check of each model its verdict. Bad input comes back in `errors`, and is never thrown. */
  verify(models: ModelSource | readonly ModelSource[], options?: VerifyOptions): Promise<Report>;
  /** Makes random runs until one fails an assertion, deadlocks or breaks an invariant. It proves nothing. */
  simulate(source: ModelSource, options?: SimulateOptions): Promise<SimulationReport>;
  /** Finds every mistake that `verify` would refuse the model for, without a search. */
  parse(source: ModelSource, options?: SourceOptions): ParsedModel | Refusal;
  /** Tells how large the unreduced state space is, and why. */
  stats(source: ModelSource, options?: StatsOptions): Promise<StatsReport>;
}

export function libraryOn(host: Host): Library {
  return {
    verify: (models, options) => verify(host, models, options),
    stats: async (source, options) => (await statsWithSources(host, source, options)).report,
    simulate: async (source, options) => (await simulateRuns(host, source, options)).report,
    parse: (source, options) => parse(host, source, options),
  };
}
