import { setTimeout as sleep } from "node:timers/promises";
import { findModels, stampOf } from "./find-models";

const POLL_MILLISECONDS = 300;

/**
 * Does `work` now, and again after each change to a model or to a file that `work` returned, until the signal.
 * Polling sees what file events miss: editors that replace files, network drives and containers' volumes.
 */
export async function watchModels(
  paths: readonly string[],
  signal: AbortSignal,
  work: () => Promise<readonly string[]>,
  onIdle: () => void,
): Promise<void> {
  let stamps: Map<string, string> | undefined;
  while (!signal.aborted) {
    const before = stamps;
    stamps = new Map([...findModels(paths), ...(before?.keys() ?? [])].map((path) => [path, stampOf(path)]));
    if (!before || [...stamps].some(([path, stamp]) => before.get(path) !== stamp)) {
      for (const path of await work()) stamps.set(path, stamps.get(path) ?? stampOf(path));
      onIdle();
    }
    await sleep(POLL_MILLISECONDS);
  }
}
