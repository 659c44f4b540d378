import { type StatsReport, statsReportOf } from "../report/stats";
import type { Host } from "./host";
import type { ModelSource } from "./model-source";
import type { SourceOptions, VerifyOptions } from "./options";
import { type SourcedReport, verifyWithSources } from "./verify";

export type StatsOptions = SourceOptions &
  Pick<VerifyOptions, "engine" | "workers" | "maxMemory" | "maxTime" | "signal" | "onProgress">;

export interface SourcedStats extends Omit<SourcedReport, "report"> {
  readonly report: StatsReport;
}

export async function statsWithSources(
  host: Host,
  source: ModelSource,
  options: StatsOptions = {},
): Promise<SourcedStats> {
  const { defines, includeDirectories, readFile, engine, workers, maxMemory, maxTime, signal, onProgress } = options;
  const { report, sources } = await verifyWithSources(host, [source], {
    ...{ defines, includeDirectories, readFile, engine, workers, maxMemory, maxTime, signal, onProgress },
    ...{ reduce: false, isCensus: true },
  });
  host.reclaimMemory?.();
  return { report: statsReportOf(report), sources };
}
