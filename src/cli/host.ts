import type { Host } from "../library/host";
import { NODE_HOST } from "../node/host";
import { memoryGuard } from "../node/memory-guard";
import { pollInterrupt } from "./interrupt";

/** What the manual allows Node itself beside --max-memory. */
const RUNTIME_BYTES = 100 * 2 ** 20;

/** The command has its process to itself, so it answers for all of its memory. Runs side by side share `sharedBytes`. */
export function commandHost(sharedBytes = 0, isCancelled = (): boolean => false): Host {
  return {
    ...NODE_HOST,
    limits(maxMemory) {
      const guard = memoryGuard(Math.max(maxMemory, sharedBytes) + RUNTIME_BYTES);
      return () => {
        pollInterrupt();
        return isCancelled() ? "cancelled" : guard();
      };
    },
  };
}
