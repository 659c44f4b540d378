import type { Limits } from "../base/limits";
import { collectGarbage } from "./reclaim";

/** A quick job is over by then, and never pays for loading `node:v8`. */
const FIRST_LOOK_MILLISECONDS = 100;
const MILLISECONDS_BETWEEN_LOOKS = 10;
/** V8 aborts the process when its heap is full, and slows to a crawl well before. */
const USABLE_HEAP_SHARE = 0.75;
/** The part of the limit that only new objects can use. */
const YOUNG_BYTES = 48 * 2 ** 20;
/** With less room than this after a collection, the work would do little but collect. */
const WORTHWHILE_BYTES = 8 * 2 ** 20;

/** Watches what no budget counts: syntax trees, automata, generated code, counterexamples. */
export function memoryGuard(maxResidentBytes: number): Limits {
  let due = performance.now() + FIRST_LOOK_MILLISECONDS;
  const room = (): number => {
    const v8: typeof import("node:v8") = require("node:v8");
    const { used_heap_size: used, heap_size_limit: limit } = v8.getHeapStatistics();
    return Math.min(USABLE_HEAP_SHARE * (limit - YOUNG_BYTES) - used, maxResidentBytes - process.memoryUsage.rss());
  };
  const isFreedByCollecting = (): boolean => {
    collectGarbage();
    return room() >= WORTHWHILE_BYTES;
  };
  return () => {
    if (performance.now() < due) return undefined;
    // The second collection waits for the first to free its array buffers.
    if (room() < 0 && !isFreedByCollecting() && !isFreedByCollecting()) return "memory-limit";
    due = performance.now() + MILLISECONDS_BETWEEN_LOOKS;
    return undefined;
  };
}
