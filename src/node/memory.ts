import { existsSync, readFileSync } from "node:fs";
import { DEFAULT_MEMORY, type Memory } from "../base/memory";

/** V8 aborts the process if its heap cannot grow, so this much is never given to a search. */
const HEAP_RESERVE_BYTES = 96 << 20;

/** `ulimit -v` and `ulimit -d`, each with the figure that counts against it. */
const LIMITS = [
  { limit: /^Max address space +(\d+)/m, kilobytesUsed: /^VmSize:\s+(\d+)/m },
  { limit: /^Max data size +(\d+)/m, kilobytesUsed: /^VmData:\s+(\d+)/m },
];

function addressSpace(): number {
  // Only Linux enforces these limits. Some sandboxes have no /proc.
  if (!existsSync("/proc/self/limits")) return Number.POSITIVE_INFINITY;
  const text = readFileSync("/proc/self/limits", "latin1") + readFileSync("/proc/self/status", "latin1");
  const left = LIMITS.map(
    ({ limit, kilobytesUsed }) =>
      Number(limit.exec(text)?.[1] ?? Number.POSITIVE_INFINITY) - 1024 * Number(kilobytesUsed.exec(text)?.[1] ?? 0),
  );
  return Math.max(0, Math.min(...left) - HEAP_RESERVE_BYTES);
}

export const NODE_MEMORY: Memory = { ...DEFAULT_MEMORY, addressSpace };

/** V8 aborts the process if a new thread that loads or compiles a model finds much less. */
export const THREAD_ADDRESS_SPACE = 2 ** 30;
