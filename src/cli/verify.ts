import type { Command } from "commander";
import { loadSubject } from "../node/model-file";
import { TrailDirectory } from "../node/trail-directory";
import { REFINEMENT_CHECK } from "../refine/refinement";
import { buildReport, EMPTY_REPORT, mergeReports, type Report } from "../report/report";
import { unplacedDiagnostic } from "../source/diagnostic";
import type { SourceFile } from "../source/span";
import type { VerifyOptions } from "../verify/options";
import { checkNames, verifyModel } from "../verify/verify";
import { deliver } from "./deliver";
import {
  addSearchOptions,
  addSourceOptions,
  addViewOptions,
  collect,
  type SearchFlags,
  type SourceFlags,
  searchOptionsOf,
  stepsNeeded,
  type ViewFlags,
} from "./options";

interface VerifyFlags extends SourceFlags, SearchFlags, ViewFlags {
  readonly check?: readonly string[];
  readonly ltl?: readonly string[];
  readonly ctl?: readonly string[];
  readonly refines?: string;
  readonly map?: readonly string[];
  readonly hide?: readonly string[];
  readonly failFast?: boolean;
  readonly trailDir?: string;
}

interface Job {
  readonly flags: VerifyFlags;
  readonly search: VerifyOptions;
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
    .option("--refines <specification>", "check refinement of this model, as 'whorl refine' does");
  addCommonOptions(command).action(verify);
}

export function addRefineCommand(program: Command): void {
  const command = program
    .command("refine")
    .description("check that a specification allows every behaviour of an implementation")
    .argument("<implementation>", "a Promela file")
    .argument("<specification>", "a Promela file, whose globals are what is observed");
  addCommonOptions(command).action((path: string, refines: string, flags: VerifyFlags) =>
    verify([path], { ...flags, refines }),
  );
}

function addCommonOptions(command: Command): Command {
  command
    .option("--map <name=expression>", "give a global of the specification its value (repeatable)", collect)
    .option("--hide <name>", "do not observe this global of the specification (repeatable)", collect)
    .option("--fail-fast", "stop at the first violation")
    .option("--trail-dir <dir>", "save each counterexample in this folder");
  return addViewOptions(addSourceOptions(addSearchOptions(command)));
}

async function verify(paths: readonly string[], flags: VerifyFlags): Promise<void> {
  const reports: Report[] = [];
  const job: Job = {
    flags,
    search: searchOptionsOf(flags),
    sources: [],
    trails: flags.trailDir ? new TrailDirectory(flags.trailDir) : undefined,
  };
  for (const path of paths) reports.push(await verifyFile(path, job));
  await deliver(mergeReports(reports), job.sources, flags);
}

async function verifyFile(path: string, { flags, search, sources, trails }: Job): Promise<Report> {
  const { define: defines = [], include: includeDirectories = [], ltl = [], ctl = [], fair: fairness = "none" } = flags;
  const loaded = loadSubject(path, { defines, includeDirectories, ltl, ctl }, flags);
  const { warnings } = loaded;
  if (loaded.kind === "refused") return { ...EMPTY_REPORT, errors: loaded.errors, warnings };

  const known = [...checkNames(loaded.model), ...loaded.requested.filter((check) => check === REFINEMENT_CHECK)];
  const asked = [...new Set([...(flags.check ?? []), ...loaded.requested])];
  const errors = asked
    .filter((check) => !known.includes(check))
    .map((check) => unplacedDiagnostic(path, `there is no check '${check}'; this model has ${known.join(", ")}`));
  if (errors.length > 0) return { ...EMPTY_REPORT, errors, warnings };

  const verification = await verifyModel(loaded.model, {
    checks: asked.length > 0 ? asked : undefined,
    ...search,
    refinement: loaded.refinement,
    failFast: flags.failFast,
  });
  sources.push(...loaded.model.files);
  const saved = await trails?.save(loaded.model, verification, { defines, includeDirectories, ltl, ctl, fairness });
  const report = buildReport(loaded.model, verification, { maxSteps: stepsNeeded(flags), trails: saved?.paths });
  return mergeReports([{ ...EMPTY_REPORT, errors: saved?.errors ?? [], warnings }, report]);
}
