import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Case, defineFlags } from "./cases";

export interface Measurement {
  readonly seconds: number;
  readonly peakBytes: number;
  readonly states: number;
}

interface Finished {
  readonly seconds: number;
  readonly peakBytes: number;
  readonly output: string;
}

/** Runs a whole process in `folder` under GNU time, which knows its peak resident memory. */
function timed(folder: string, command: readonly string[]): Finished {
  const memoryFile = join(folder, "peak-kilobytes");
  // Extra certificates slow every start of Node, and nothing here uses the network.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync("time", ["-f", "%M", "-o", memoryFile, ...command], {
    cwd: folder,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (error) throw error;
  if (status !== 0) throw new Error(`${command.join(" ")} ended with status ${status}\n${stdout}${stderr}`);
  return { seconds, peakBytes: Number(readFileSync(memoryFile, "utf8")) * 1024, output: stdout };
}

function medianOf(runs: number, measure: () => Measurement): Measurement {
  const all = Array.from({ length: runs }, measure).sort((a, b) => a.seconds - b.seconds);
  return all[Math.floor(runs / 2)];
}

function spinFlags({ group, ltl, check }: Case): { spin: string[]; compiler: string[]; pan: string[] } {
  const safety = ["-DSAFETY", "-DNOCLAIM"];
  if (group === "raw") return { spin: ["-o1", "-o2", "-o3"], compiler: [...safety, "-DNOREDUCE"], pan: ["-E"] };
  const claim = ltl === undefined ? check?.replace(/^ltl:/, "") : "benchmark";
  if (claim === undefined) return { spin: [], compiler: safety, pan: [] };
  return { spin: [], compiler: [], pan: ["-a", "-E", "-N", claim] };
}

/** Generating and compiling the verifier count only in the group `small`. */
export function measureSpin(item: Case, folder: string, runs: number): Measurement {
  const formula = item.ltl === undefined ? "" : `ltl benchmark { ${item.ltl} }\n`;
  writeFileSync(join(folder, "model.pml"), `#include "${item.model}"\n${formula}`);
  const flags = spinFlags(item);
  const build = (): Finished[] => [
    timed(folder, ["spin", ...defineFlags(item), ...flags.spin, "-a", "model.pml"]),
    timed(folder, ["gcc", "-O2", "-w", ...flags.compiler, "-o", "pan", "pan.c"]),
  ];
  if (item.group !== "small") build();
  return medianOf(runs, () => {
    const building = item.group === "small" ? build() : [];
    const search = timed(folder, ["./pan", "-n", ...flags.pan, ...(item.panArgs ?? [])]);
    if (!/errors: 0/.test(search.output) || /too small|not completed/.test(search.output)) {
      throw new Error(`SPIN's search was not complete:\n${search.output}`);
    }
    const stages = [...building, search];
    return {
      seconds: stages.reduce((sum, { seconds }) => sum + seconds, 0),
      peakBytes: Math.max(...stages.map(({ peakBytes }) => peakBytes)),
      states: Number(/([\d.e+]+) states, stored/.exec(search.output)?.[1]),
    };
  });
}

function whorlFlags({ group, ltl, check }: Case): string[] {
  if (group === "raw") return ["--check", "assertions", "--reduce", "none", "--engine", "explicit"];
  if (ltl !== undefined) return ["--ltl", ltl];
  return check === undefined ? ["--check", "assertions", "--check", "deadlock"] : ["--check", check];
}

export function measureWhorl(item: Case, folder: string, runs: number, command: string, workers: number): Measurement {
  const args = [item.model, ...defineFlags(item), ...whorlFlags(item), "--workers", String(workers), "--json"];
  return medianOf(runs, () => {
    const { seconds, peakBytes, output } = timed(folder, [process.execPath, command, "verify", ...args]);
    const { results }: { results: { states: number }[] } = JSON.parse(output);
    return { seconds, peakBytes, states: Math.max(...results.map(({ states }) => states)) };
  });
}
