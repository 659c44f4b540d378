import { afterAll } from "vitest";
import type { SearchThread } from "../../src/machine/search";
import { bundleThreads } from "../../tools/crosscheck/bundle";

/** Bundles a worker entry point for the tests of one file, and returns what starts real threads on it. */
export function bundledThreads(entry: string = "test/support/toy-thread-main.ts"): () => SearchThread {
  return bundleThreads(entry, afterAll);
}
