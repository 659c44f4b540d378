import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

/** Builds the command once for all test files. */
export default function setup(project: TestProject): () => void {
  const root = mkdtempSync(join(tmpdir(), "whorl-build-"));
  execFileSync(process.execPath, ["scripts/build.mjs", root]);
  project.provide("build", root);
  return () => rmSync(root, { recursive: true });
}
