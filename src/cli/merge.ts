import type { Command } from "commander";
import { readTextFile } from "../node/text-file";
import { mergeShards } from "../report/swarm/merge";
import { deliver } from "./deliver";
import { addExamples, addReportOptions, type ReportFlags } from "./options";
import { refusesOutputs } from "./output-plan";

export function addMergeCommand(program: Command): void {
  const command = program
    .command("merge")
    .description("join the reports of a swarm's shards")
    .argument("<report...>", "what 'whorl verify --shard I/N --json' printed");
  addReportOptions(command).action(merge);
  addExamples(command, "whorl merge shard-*.json");
}

async function merge(paths: readonly string[], flags: ReportFlags): Promise<void> {
  if (await refusesOutputs(flags, paths)) return;
  const files = paths.map((path) => ({ path, text: readTextFile(path, "the report") }));
  const report = mergeShards(files.flatMap(({ path, text }) => (typeof text === "string" ? { path, text } : [])));
  const unread = files.flatMap(({ text }) => (typeof text === "string" ? [] : text));
  // A report names its model's files but does not hold them, and is no authority to put them in a page.
  await deliver({ ...report, errors: [...unread, ...report.errors] }, [], flags);
}
