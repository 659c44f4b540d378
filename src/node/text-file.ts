import { closeSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";

const CHUNK_CHARACTERS = 1 << 16;

function fileFault(path: string, action: string, error: unknown): Diagnostic {
  if (!(error instanceof Error && "code" in error)) throw error;
  return unplacedDiagnostic(path, `cannot ${action}: ${/^\w+: ([^,]+)/.exec(error.message)?.[1] ?? error.message}`);
}

/** `what` names the file in the message, such as "the model". */
export function readTextFile(path: string, what: string): string | Diagnostic {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    return fileFault(path, `read ${what}`, error);
  }
}

/** Joins small pieces, because each write is a system call. */
export function* inChunks(pieces: Iterable<string>, separator = ""): Generator<string> {
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece + separator;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = "";
  }
  if (chunk !== "") yield chunk;
}

/** Makes the folder if need be. A reader sees the old file or the whole new one, never a part. */
export function writeAtomically(path: string, what: string, pieces: Iterable<string>): Diagnostic | undefined {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(temporary, "w");
    try {
      for (const chunk of inChunks(pieces)) writeFileSync(file, chunk);
      renameSync(temporary, path);
    } finally {
      closeSync(file);
      rmSync(temporary, { force: true });
    }
    return undefined;
  } catch (error) {
    return fileFault(path, `write ${what}`, error);
  }
}
