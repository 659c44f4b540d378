import type { Diagnostic } from "../base/diagnostic";
import type { Limits } from "../base/limits";
import type { Memory } from "../base/memory";
import type { SearchThread } from "../machine/search";
import type { EngineThread } from "../verify/thread-runner";

/** All that the library needs of the platform that it runs on. In each message `what` names the file, such as "the model". */
export interface Host {
  readText(path: string, what: string): string | Diagnostic;
  /** Gives the file's path. */
  saveText(directory: string, name: string, what: string, pieces: Iterable<string>): string | Diagnostic;

  readonly memory: Memory;
  /** The default of `maxMemory`. */
  spareMemory(): number;
  /** How much more the JavaScript heap can take. */
  heapRoom?(): number;
  /** Gives back the memory of searches that have ended. */
  reclaimMemory?(): void;
  /** What the platform itself can tell of work that was given this much memory. */
  limits?(maxMemory: number): Limits;

  /** None where memory cannot be shared. */
  readonly threads?: Threads;
}

export interface Threads {
  /** The default of `workers`. */
  cores(): number;
  /** What a thread takes before it stores anything. */
  readonly bytesEach: number;
  startSearch(): SearchThread;
  /** Undefined if there is no room for it. The engine then takes turns on the calling thread. */
  startEngine(): EngineThread | undefined;
}
