import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll } from "vitest";
import type { SearchThread } from "../../src/machine/search";
import { startThread } from "../../src/node/threads";

/** Bundles a worker entry point for the tests of one file, and returns what starts real threads on it. */
export function bundledThreads(entry: string = "test/support/toy-thread-main.ts"): () => SearchThread {
  const folder = mkdtempSync(join(tmpdir(), "whorl-threads-"));
  const outfile = join(folder, "thread.cjs");
  buildSync({ entryPoints: [entry], outfile, bundle: true, platform: "node" });
  afterAll(() => rmSync(folder, { recursive: true }));
  return () => startThread(outfile);
}
