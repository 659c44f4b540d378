import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import type { SearchThread } from "../../src/machine/search";
import { startThread } from "../../src/node/threads";

/** Bundles a worker's entry point, and returns what starts threads on it. `atEnd` is given the cleaning up. */
export function bundleThreads(entry: string, atEnd: (cleanUp: () => void) => void): () => SearchThread {
  const folder = mkdtempSync(join(tmpdir(), "whorl-threads-"));
  const outfile = join(folder, "thread.cjs");
  buildSync({ entryPoints: [entry], outfile, bundle: true, platform: "node" });
  atEnd(() => rmSync(folder, { recursive: true }));
  return () => startThread(outfile);
}
