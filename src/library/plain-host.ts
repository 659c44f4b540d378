import { unplacedDiagnostic } from "../base/diagnostic";
import { DEFAULT_MEMORY } from "../base/memory";
import type { Host } from "./host";

/** A page cannot ask how much is free, and browsers end one that takes a few gigabytes. */
const SPARE_BYTES = 2 ** 30;

/** For any JavaScript engine, such as a browser's: no files, and no threads. */
export const PLAIN_HOST: Host = {
  readText: (path, what) =>
    unplacedDiagnostic(path, `cannot read ${what}: there are no files here; pass text or readFile`),
  saveText: (directory, _, what) => unplacedDiagnostic(directory, `cannot write ${what}: there are no files here`),
  memory: DEFAULT_MEMORY,
  spareMemory: () => SPARE_BYTES,
};
