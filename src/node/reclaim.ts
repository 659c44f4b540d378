/** More than any array buffers that are in use between two searches. */
const SUSPICIOUS_BYTES = 256 * 2 ** 20;

let collect: (() => void) | undefined;

export function collectGarbage(): void {
  if (!collect) {
    // Importing these would slow every start.
    const v8: typeof import("node:v8") = require("node:v8");
    const vm: typeof import("node:vm") = require("node:vm");
    v8.setFlagsFromString("--expose-gc");
    collect = vm.runInNewContext("gc");
    v8.setFlagsFromString("--no-expose-gc");
  }
  collect?.();
}

/**
 * Frees the stores of searches that have ended. V8 does not count shared memory when it decides whether to collect,
 * so they could otherwise stay resident beside the next search's, and their address space could make `spawn` fail.
 */
export function reclaimMemory(): void {
  if (process.memoryUsage().arrayBuffers >= SUSPICIOUS_BYTES) collectGarbage();
}
