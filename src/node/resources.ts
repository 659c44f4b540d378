import { readFileSync } from "node:fs";
import { availableParallelism, freemem, totalmem } from "node:os";
import { dirname, join } from "node:path";
import { NODE_MEMORY } from "./memory";

/** Left for Node's own heap, the first threads and the counterexample. */
const MARGIN = { share: 0.1, bytes: 128 * 2 ** 20 };

/** Empty where the system has no such file. */
function systemFile(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

/** The cores' worth of time that Linux gives this process's control group, and those above it. Node 20 does not ask. */
export function cpuQuota(read = systemFile): number {
  const groups = read("/proc/self/cgroup");
  const legacy = /^\d+:(?:[^:]*,)?cpu(?:,[^:]*)?:(\/.*)/m.exec(groups)?.[1];
  const quotaIn = (group: string): string =>
    legacy === undefined
      ? read(join("/sys/fs/cgroup", group, "cpu.max"))
      : ["quota", "period"].map((name) => read(join("/sys/fs/cgroup/cpu", group, `cpu.cfs_${name}_us`))).join(" ");
  let cores = Infinity;
  for (let group = legacy ?? /^0::(\/.*)/m.exec(groups)?.[1] ?? "/"; ; group = dirname(group)) {
    const [quota, period] = quotaIn(group).split(/\s+/).map(Number);
    if (quota > 0 && period > 0) cores = Math.min(cores, quota / period);
    if (group === "/") return cores;
  }
}

export function coreCount(): number {
  // Threads that wait for each other lose more to a fraction of a core than they gain by it.
  return Math.max(1, Math.min(availableParallelism(), Math.floor(cpuQuota())));
}

/** Free memory, and the file cache and other pages that the system would give up. */
function availableMemory(): number {
  // macOS keeps nearly all pages in use, and Node cannot tell how many it would reclaim.
  if (process.platform === "darwin") return Math.max(freemem(), totalmem() / 2);
  const kilobytes = /^MemAvailable:\s*(\d+)/m.exec(systemFile("/proc/meminfo"))?.[1];
  return kilobytes === undefined ? freemem() : 1024 * Number(kilobytes);
}

/** What the machine, the container and `ulimit` leave, less a margin. */
export function spareMemory(): number {
  // `process.availableMemory` counts a container's file cache as used, and so can be near 0 on an idle machine.
  const container = (process.constrainedMemory() || Infinity) - process.memoryUsage.rss();
  const free = Math.min(availableMemory(), container);
  const spare = Math.max(free / 2, free * (1 - MARGIN.share) - MARGIN.bytes);
  return Math.floor(Math.max(2 ** 23, Math.min(spare, NODE_MEMORY.addressSpace())));
}

/** The path of another of the files that the build makes. */
export function bundlePath(name: string): string {
  return join(__dirname, `${name}.cjs`);
}
