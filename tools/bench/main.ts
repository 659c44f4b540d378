import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Option, program } from "commander";
import { positiveInteger } from "../options";
import { type Case, GROUPS, type Group, readCases } from "./cases";
import { measureSpin, measureWhorl } from "./measure";
import { caseHeading, caseLine, type Row, summary } from "./table";

interface Options {
  readonly group?: Group;
  readonly only?: RegExp;
  readonly workers?: number;
  readonly runs: number;
  readonly command: string;
}

function measureCase(item: Case, workerCounts: readonly number[], { runs, command }: Options): Row {
  const folder = mkdtempSync(join(tmpdir(), "whorl-bench-"));
  try {
    const spin = measureSpin(item, folder, runs);
    const whorl = workerCounts.map((workers) => measureWhorl(item, folder, runs, resolve(command), workers));
    if (item.group === "raw" && whorl.some(({ states }) => states !== spin.states)) {
      throw new Error(
        `SPIN stored ${spin.states} states, and Whorl ${whorl.map(({ states }) => states).join(" and ")}`,
      );
    }
    return { item, spin, whorl };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function bench(list: string, options: Options): void {
  const { group, only, workers } = options;
  const workerCounts = workers === undefined ? [...new Set([1, availableParallelism()])] : [workers];
  const cases = readCases(list).filter(
    (item) => item.group === (group ?? item.group) && (only?.test(item.model) ?? true),
  );
  const rows: Row[] = [];
  console.log(caseHeading(workerCounts));
  for (const item of cases) {
    try {
      const row = measureCase(item, workerCounts, options);
      rows.push(row);
      console.log(caseLine(row));
    } catch (error) {
      console.error(`${item.model} (${item.group}) is left out. ${error}`);
      process.exitCode = 1;
    }
  }
  console.log(`\n${summary(rows, workerCounts)}`);
}

program
  .name("npm run bench --")
  .description("Time the built command beside SPIN. Needs spin, gcc and GNU time.")
  .argument("[list]", "the cases, one JSON object a line", "tools/bench/cases.jsonl")
  .addOption(new Option("--group <name>", "only this group").choices(GROUPS))
  .option("--only <regex>", "only models whose path matches", (text) => new RegExp(text))
  .option("--workers <n>", "Whorl's threads (default: both one and all cores)", positiveInteger)
  .option("--runs <n>", "report the median of this many runs", positiveInteger, 1)
  .option("--command <file>", "the build of Whorl to time", "dist/whorl.cjs")
  .action(bench)
  .parse();
