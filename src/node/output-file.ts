import {
  accessSync,
  type BigIntStats,
  chmodSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { isSameFile, protectionOf, statusOf } from "./protected-files";
import { errorCode, fileFault, inChunks } from "./text-file";

/** How long a named pipe may be without a reader. */
const READER_MILLISECONDS = 3000;
const RETRY_MILLISECONDS = 2;
const IN_PLACE = constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | constants.O_NONBLOCK;

/** What is wrong with writing there, as far as can be told without changing anything. */
export function outputFault(path: string, what: string): Diagnostic | undefined {
  try {
    const status = statusOf(path);
    if (status && ownStream(status) !== undefined) return undefined;
    const objection = status?.isDirectory() ? "it is a folder" : protectionOf(path);
    if (objection) return unplacedDiagnostic(path, `will not write ${what} here: ${objection}`);
    accessSync(nearestExisting(path), constants.W_OK);
    return undefined;
  } catch (error) {
    return fileFault(path, `write ${what}`, error);
  }
}

/**
 * Makes the folder if need be, and writes through links, pipes and devices. The reader of a plain file sees the old
 * one or the whole new one, wherever a new file can take the old one's place unnoticed.
 */
export function writeOutput(
  path: string,
  what: string,
  pieces: Iterable<string>,
  kind?: "executable",
): Diagnostic | undefined {
  const fault = outputFault(path, what);
  if (fault) return fault;
  try {
    const status = statusOf(path);
    const stream = status && ownStream(status);
    if (stream !== undefined) writeAll(stream, pieces);
    else if (status ? isReplaceable(path, status) : !lstatSync(path, { throwIfNoEntry: false })) {
      replace(status ? realpathSync(path) : path, status, pieces);
    } else writeAndClose(openWhenRead(path, status), pieces);
    const written = kind === "executable" ? statusOf(path) : undefined;
    // Whoever may read it may run it.
    if (written?.isFile()) chmodSync(path, Number(written.mode | ((written.mode & 0o444n) >> 2n)));
    return undefined;
  } catch (error) {
    // A reader such as `head` may leave early.
    if (errorCode(error) === "EPIPE") return undefined;
    if (errorCode(error) === "ENXIO") return unplacedDiagnostic(path, `cannot write ${what}: nothing reads from it`);
    return fileFault(path, `write ${what}`, error);
  }
}

/** Opening `/dev/stdout` anew fails if it is a socket, and empties it if it is a file. */
function ownStream(status: BigIntStats): number | undefined {
  const stream = [1, 2].find((descriptor) => isSameFile(status, fstatSync(descriptor, { bigint: true })));
  return status.ino === 0n ? undefined : stream;
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** A new file would lose the old one's other names and its owner, and cannot be put over a mounted one. */
function isReplaceable(path: string, status: BigIntStats): boolean {
  if (!status.isFile() || status.nlink !== 1n) return false;
  const folder = statusOf(dirname(realpathSync(path)));
  const [user, group] = [process.geteuid?.() ?? 0, process.getegid?.() ?? 0].map(BigInt);
  const isFolderOurs = folder?.uid === user && (folder.mode & 0o200n) !== 0n;
  return isFolderOurs && folder.dev === status.dev && status.uid === user && status.gid === group;
}

/** Node's own recursive `mkdirSync` never returns where a folder refuses with ENOENT, as /proc does. */
function makeFolder(path: string): void {
  if (nearestExisting(path) === path) return;
  makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
}

function replace(path: string, old: BigIntStats | undefined, pieces: Iterable<string>): void {
  makeFolder(dirname(path));
  const temporary = join(dirname(path), `.whorl-${Math.random().toString(36).slice(2)}.tmp`);
  const mode = old && Number(old.mode & 0o7777n);
  const file = openSync(temporary, "wx", mode);
  try {
    writeAndClose(file, pieces);
    if (mode !== undefined) chmodSync(temporary, mode);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** A blocking open of a pipe that nobody reads would never return. */
function openWhenRead(path: string, status: BigIntStats | undefined): number {
  for (const end = Date.now() + READER_MILLISECONDS; ; rest()) {
    try {
      return openSync(path, IN_PLACE);
    } catch (error) {
      if (errorCode(error) !== "ENXIO" || !status?.isFIFO() || Date.now() > end) throw error;
    }
  }
}

function writeAndClose(file: number, pieces: Iterable<string>): void {
  try {
    writeAll(file, pieces);
  } finally {
    closeSync(file);
  }
}

function writeAll(file: number, pieces: Iterable<string>): void {
  for (const chunk of inChunks(pieces)) {
    const bytes = Buffer.from(chunk);
    for (let written = 0; written < bytes.length; ) {
      try {
        written += writeSync(file, bytes, written);
      } catch (error) {
        if (errorCode(error) !== "EAGAIN") throw error;
        rest();
      }
    }
  }
}

function rest(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
}
