import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { Interrupted } from "../base/limits";

const CHUNK_CHARACTERS = 1 << 16;

/** The files that this thread has read or is going to read. No output may replace one. */
export const inputPaths = new Set<string>();

export function noteInputs(paths: Iterable<string>): void {
  for (const path of paths) inputPaths.add(resolve(path));
}

export function errorCode(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

export function fileFault(path: string, action: string, error: unknown): Diagnostic {
  if (!(error instanceof Error && "code" in error)) throw error;
  return unplacedDiagnostic(path, `cannot ${action}: ${/^\w+: ([^,]+)/.exec(error.message)?.[1] ?? error.message}`);
}

/** UTF-8, unless a byte-order mark says UTF-16, which is what Windows PowerShell's `>` writes, or XML declares another. */
export function decoded(bytes: Buffer): string {
  const mark = bytes.toString("hex", 0, 2);
  if (mark === "fffe" || mark === "feff")
    return new TextDecoder(mark === "fffe" ? "utf-16le" : "utf-16be").decode(bytes);
  const declared =
    mark === "3c3f" && /^<\?xml[^>]*encoding=["'](iso-8859-\d+|windows-125\d)/i.exec(bytes.toString("latin1", 0, 200));
  return declared ? new TextDecoder(declared[1]).decode(bytes) : bytes.toString();
}

/** `what` names the file in the message, such as "the model". */
export function readTextFile(path: string, what: string): string | Diagnostic {
  try {
    const text = decoded(readFileSync(path));
    noteInputs([path]);
    return text;
  } catch (error) {
    // Ctrl-C came while it waited for a pipe.
    if (errorCode(error) === "EINTR") throw new Interrupted("cancelled");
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
