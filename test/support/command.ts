import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { afterAll, beforeAll, inject } from "vitest";

export interface Outcome {
  readonly status: number | null;
  /** Standard output and standard error together, in order. */
  readonly output: string;
}

export interface Sandbox {
  /** The working directory of the commands. It starts with a copy of `models/`. */
  readonly directory: string;
  /** Runs a shell command line, with the freshly built `whorl` on the path. */
  run(command: string): Outcome;
  write(path: string, text: string): void;
}

/** Gives the calling file its own copy of the built command, and removes everything after its tests. */
export function useSandbox(): Sandbox {
  const root = mkdtempSync(join(tmpdir(), "whorl-test-"));
  const directory = join(root, "work");
  beforeAll(() => {
    cpSync(inject("build"), root, { recursive: true });
    // The solver is in no bundle.
    mkdirSync(join(root, "node_modules"));
    symlinkSync(resolve("node_modules/z3-solver"), join(root, "node_modules/z3-solver"));
    cpSync("models", join(directory, "models"), { recursive: true });
    writeFileSync(join(root, "whorl"), '#!/bin/sh\nexec node "$(dirname "$0")/dist/whorl.cjs" "$@"\n', { mode: 0o755 });
  }, 60_000);
  afterAll(() => rmSync(root, { recursive: true }));
  const env = { PATH: [root, dirname(process.execPath), process.env.PATH].join(delimiter) };
  return {
    directory,
    run(command) {
      const options = { cwd: directory, env, encoding: "utf8", timeout: 60_000 } as const;
      const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1\n${command}`], options);
      return { status, output: stdout };
    },
    write(path, text) {
      mkdirSync(dirname(join(directory, path)), { recursive: true });
      writeFileSync(join(directory, path), text);
    },
  };
}
