import { availableParallelism, freemem } from "node:os";
import { join } from "node:path";

/** Left for Node's own heap, the threads' stacks and the counterexample. */
const MARGIN = { share: 0.1, bytes: 128 * 2 ** 20 };

export function coreCount(): number {
  return availableParallelism();
}

/** What the machine or container has free, less a margin. */
export function spareMemory(): number {
  // `process.availableMemory` counts a container's file cache as used, and so can be near 0 on an idle machine.
  const container = (process.constrainedMemory() || Infinity) - process.memoryUsage.rss();
  const free = Math.max(2 ** 24, Math.min(freemem(), container));
  return Math.floor(Math.max(free / 2, free * (1 - MARGIN.share) - MARGIN.bytes));
}

/** The path of another of the files that the build makes. */
export function bundlePath(name: string): string {
  return join(__dirname, `${name}.cjs`);
}
