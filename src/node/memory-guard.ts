import type { Limits } from "../base/limits";
import { collectGarbage } from "./reclaim";

/** A quick job is over by then, and never pays for loading `node:v8`. */
const FIRST_LOOK_MILLISECONDS = 100;
const MILLISECONDS_BETWEEN_LOOKS = 10;
/** V8 aborts the process when its heap is full, and slows to a crawl well before. */
const USABLE_HEAP_SHARE = 0.75;
/** The part of the limit that only new objects can use. */
const YOUNG_BYTES = 48 * 2 ** 20;

/** Watches what no budget counts: syntax trees, automata, generated code, counterexamples. */
export function memoryGuard(maxResidentBytes: number): Limits {
  let due = performance.now() + FIRST_LOOK_MILLISECONDS;
  const isOver = (): boolean => {
    const v8: typeof import("node:v8") = require("node:v8");
    const { used_heap_size: used, heap_size_limit: limit } = v8.getHeapStatistics();
    return used > USABLE_HEAP_SHARE * (limit - YOUNG_BYTES) || process.memoryUsage.rss() > maxResidentBytes;
  };
  return () => {
    const began = performance.now();
    if (began < due) return undefined;
    // The second collection waits for the first to free its array buffers.
    for (let collections = 0; isOver(); collections++) {
      if (collections === 2) return "memory-limit";
      collectGarbage();
    }
    // Close to the limit, collecting takes at most half of the time.
    due = performance.now() + Math.max(MILLISECONDS_BETWEEN_LOOKS, performance.now() - began);
    return undefined;
  };
}
