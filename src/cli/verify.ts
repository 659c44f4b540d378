import { freemem } from "node:os";
import { type Command, Option } from "commander";
import type { Fairness, StoreKind } from "../machine/search";
import { loadModelFile } from "../node/model-file";
import { writeAtomically } from "../node/text-file";
import { TrailDirectory } from "../node/trail-directory";
import { htmlPieces } from "../report/html/html";
import { reportPage } from "../report/html/page-data";
import { buildReport, EMPTY_REPORT, mergeReports, type Report } from "../report/report";
import { unplacedDiagnostic } from "../source/diagnostic";
import type { SourceFile } from "../source/span";
import { checkNames, verifyModel } from "../verify/verify";
import { exitStatusOf } from "./exit-status";
import {
  addSourceOptions,
  addViewOptions,
  bytes,
  collect,
  type SourceFlags,
  seconds,
  stepsNeeded,
  type ViewFlags,
  wholeNumber,
} from "./options";
import { showReport } from "./output";

interface VerifyFlags extends SourceFlags, ViewFlags {
  readonly check?: readonly string[];
  readonly ltl?: readonly string[];
  readonly ctl?: readonly string[];
  readonly fair?: Fairness;
  readonly reduce: "all" | "none";
  readonly store: StoreKind;
  readonly workers?: number;
  readonly maxMemory?: number;
  readonly maxTime?: number;
  readonly failFast?: boolean;
  readonly trailDir?: string;
}

interface Job {
  readonly flags: VerifyFlags;
  readonly deadline: number | undefined;
  readonly sources: SourceFile[];
  readonly trails: TrailDirectory | undefined;
}

export function addVerifyCommand(program: Command): void {
  const command = program
    .command("verify")
    .description("check every property of each model")
    .argument("<model...>", "Promela files")
    .option("--check <name>", "run only this check (repeatable)", collect)
    .option("--ltl <formula>", "check this LTL formula (repeatable)", collect)
    .option("--ctl <formula>", "check this CTL formula (repeatable)", collect)
    .addOption(new Option("--fair <kind>", "process fairness for cycle searches").choices(["weak", "strong"]))
    .addOption(new Option("--reduce <which>", "reductions to use").choices(["all", "none"]).default("all"))
    .addOption(
      new Option("--store <kind>", "how states are kept").choices(["exact", "compact", "bitstate"]).default("exact"),
    )
    .option("--workers <n>", "threads to use", wholeNumber(1))
    .option("--max-memory <size>", "stop at this much memory, such as 500M or 8G", bytes)
    .option("--max-time <seconds>", "stop after this long", seconds)
    .option("--fail-fast", "stop at the first violation")
    .option("--trail-dir <dir>", "save each counterexample in this folder");
  addViewOptions(addSourceOptions(command)).action(verify);
}

async function verify(paths: readonly string[], flags: VerifyFlags): Promise<void> {
  const deadline = flags.maxTime === undefined ? undefined : Date.now() + flags.maxTime * 1000;
  const reports: Report[] = [];
  const job: Job = {
    flags,
    deadline,
    sources: [],
    trails: flags.trailDir ? new TrailDirectory(flags.trailDir) : undefined,
  };
  for (const path of paths) reports.push(await verifyFile(path, job));
  const error =
    flags.html && writeAtomically(flags.html, "the page", htmlPieces(reportPage(mergeReports(reports), job.sources)));
  const report = mergeReports([...reports, { ...EMPTY_REPORT, errors: error ? [error] : [] }]);
  process.exitCode = exitStatusOf(report);
  await showReport(report, flags.json ? "json" : flags.trace);
}

async function verifyFile(path: string, { flags, deadline, sources, trails }: Job): Promise<Report> {
  const { define: defines = [], include: includeDirectories = [], ltl = [], ctl = [], fair: fairness = "none" } = flags;
  const loaded = loadModelFile(path, { defines, includeDirectories, ltl, ctl });
  const { warnings } = loaded;
  if (loaded.kind === "refused") return { ...EMPTY_REPORT, errors: loaded.errors, warnings };

  const known = checkNames(loaded.model);
  const asked = [...new Set([...(flags.check ?? []), ...loaded.requested])];
  const errors = asked
    .filter((check) => !known.includes(check))
    .map((check) => unplacedDiagnostic(path, `there is no check '${check}'; this model has ${known.join(", ")}`));
  if (errors.length > 0) return { ...EMPTY_REPORT, errors, warnings };

  const verification = await verifyModel(loaded.model, {
    checks: asked.length > 0 ? asked : undefined,
    fairness: flags.fair,
    reduce: flags.reduce !== "none",
    store: flags.store,
    maxBytes: flags.maxMemory ?? freemem(),
    deadline,
    failFast: flags.failFast,
  });
  sources.push(...loaded.model.files);
  const saved = await trails?.save(loaded.model, verification, { defines, includeDirectories, ltl, ctl, fairness });
  const report = buildReport(loaded.model, verification, { maxSteps: stepsNeeded(flags), trails: saved?.paths });
  return mergeReports([{ ...EMPTY_REPORT, errors: saved?.errors ?? [], warnings }, report]);
}
