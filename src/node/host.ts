import { join } from "node:path";
import type { Host } from "../library/host";
import { startEngineThread } from "./engine-thread";
import { heapRoom } from "./heap";
import { NODE_MEMORY } from "./memory";
import { memoryGuard } from "./memory-guard";
import { writeOutput } from "./output-file";
import { reclaimMemory } from "./reclaim";
import { bundlePath, coreCount, spareMemory } from "./resources";
import { readTextFile } from "./text-file";
import { startThread } from "./threads";

/** For a program that calls the library. The rest of the process's memory is that program's business. */
export const NODE_HOST: Host = {
  readText: readTextFile,
  saveText(directory, name, what, pieces) {
    const path = join(directory, name);
    return writeOutput(path, what, pieces) ?? path;
  },
  memory: NODE_MEMORY,
  spareMemory,
  heapRoom,
  reclaimMemory,
  limits: () => memoryGuard(Infinity),
  threads: {
    cores: coreCount,
    bytesEach: 16 * 2 ** 20,
    startSearch: () => startThread(bundlePath("search-thread")),
    startEngine: () => startEngineThread(bundlePath("engine-thread")),
  },
};
