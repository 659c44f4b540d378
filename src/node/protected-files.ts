/** The files that no output may replace. A slip such as `--html *.pml` must not cost anyone a model. */

import { type BigIntStats, closeSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { hasModelExtension } from "./find-models";
import { decoded, inputPaths } from "./text-file";

/** Enough to get past any licence at the top of a model. */
const SAMPLE_BYTES = 1 << 20;

/** How pages, XML, JSON and scripts begin. They may well quote a model. */
const OTHER_FORMAT = /^\s*(?:[<{]|#!)/;
const PROMELA = new RegExp(
  `(?:^|[;}]|\\*/)[ \\t]*(?:${[
    /#[ \t]*(?:define[ \t]+\w|include[ \t]*["<])/,
    /(?:active\b.{0,80})?(?:[dD]_)?proctype\s+\w+\s*\(/,
    /(?:init|never|trace|notrace|ltl|typedef)(?:[ \t]+\w+){0,2}\s{0,80}\{/,
    /inline\s+\w+\s*\(/,
    /mtype\s{0,80}[={:]/,
    /(?:bit|bool|byte|short|int|unsigned|chan|pid|mtype)[ \t]+\w+[ \t]*(?:[[=;,:]|\r?$)/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
  "m",
);

/** Follows links. Undefined if there is no such file, or no way to it. */
export function statusOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

export function isSameFile(one: BigIntStats, other: BigIntStats | undefined): boolean {
  return one.dev === other?.dev && one.ino === other.ino;
}

function beginningOf(path: string): string {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(SAMPLE_BYTES);
    return decoded(bytes.subarray(0, readSync(file, bytes))).replace(/^\uFEFF/, "");
  } finally {
    closeSync(file);
  }
}

/** Why the file must not be written, whatever link or spelling leads to it. Throws if it cannot be read. */
export function protectionOf(path: string): string | undefined {
  const status = statusOf(path);
  if (!status?.isFile()) return undefined;
  if ([...inputPaths].some((input) => isSameFile(status, statusOf(input)))) return "it is an input of this command";
  if (hasModelExtension(path)) return "it is a Promela file";
  if (status.size === 0n) return undefined;
  const real = realpathSync(path);
  const text = beginningOf(path);
  // `pan.c`, `pan` and generated code have declarations much like Promela's.
  const isProgram = /\.(?:c|js)$/.test(real) || text.includes("\0");
  const isPromela = hasModelExtension(real) || (!isProgram && !OTHER_FORMAT.test(text) && PROMELA.test(text));
  if (isPromela) return "it is a Promela file";
  // No option writes these, and each may stand for hours of searching.
  return text.startsWith('{"results":') ? "it is a report that --json printed" : undefined;
}
