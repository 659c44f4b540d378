import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Script } from "node:vm";

/** Bytecode suits one V8 on one kind of machine. Any other finds no such file, and compiles the source as usual. */
function cachePathOf(bundle: string): string {
  return `${bundle}.${process.versions.v8}-${process.platform}-${process.arch}.cache`;
}

/** It only saves time, so whatever keeps it from being read is no fault. */
function cacheOf(bundle: string): Buffer | undefined {
  try {
    return readFileSync(cachePathOf(bundle));
  } catch {
    return undefined;
  }
}

/** Runs a bundle from the bytecode that the build saved. Compiling it would take longer than a small search. */
export function runBundle(bundle: string): Script {
  const script = new Script(`(function (require, __dirname) {${readFileSync(bundle, "utf8")}\n})`, {
    filename: bundle,
    cachedData: cacheOf(bundle),
  });
  script.runInThisContext()(require, dirname(bundle));
  return script;
}

/** Saves the bytecode of every function that has run so far. */
export function saveCodeCache(bundle: string, script: Script): void {
  writeFileSync(cachePathOf(bundle), script.createCachedData());
}
