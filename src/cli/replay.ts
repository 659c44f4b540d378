import type { Command } from "commander";
import { unplacedDiagnostic } from "../base/diagnostic";
import { watchedOf } from "../engines/explicit/refinement-check";
import { type CheckResult, NO_FIGURES } from "../engines/result";
import { loadSubject } from "../library/subject";
import { heapRoom } from "../node/heap";
import { NODE_HOST } from "../node/host";
import { writeOutput } from "../node/output-file";
import { readTextFile } from "../node/text-file";
import { htmlPieces } from "../report/html/html";
import { reportPage } from "../report/html/page-data";
import { buildReport, EMPTY_REPORT, type Report } from "../report/report";
import { parseTrail } from "../trace/trail/format";
import { replayTrail } from "../trace/trail/trail";
import { exitStatusOf } from "./exit-status";
import { addViewOptions, collect, type SourceFlags, stepsNeeded, type ViewFlags } from "./options";
import { showReport } from "./output";
import { REPORT_FILES, refusesOutputs } from "./output-plan";

type ReplayFlags = ViewFlags & Pick<SourceFlags, "include"> & { readonly refines?: string; readonly formulas?: string };

const NOTES = {
  confirmed: "Replayed from the trail, and confirmed.",
  executed:
    "Replayed from the trail. This run alone does not prove the violation; only a search can. The verdict is repeated from the trail, unchecked.",
};

export function addReplayCommand(program: Command): void {
  const command = program
    .command("replay")
    .description("execute a saved counterexample again, confirm it and show it")
    .argument("<model>", "the file that the trail was made from")
    .argument("<trail>", "a file written by --trail-dir; it knows the -D options and the check")
    .option("-I, --include <dir>", "look for included files here first (repeatable)", collect)
    .option("--refines <specification>", "for a refinement's trail, where the specification is now")
    .option("--formulas <file>", "for a net's trail, where the file of formulas is now")
    .addHelpText("after", "\nExample:\n  whorl replay lock.pml trails/lock.pml.deadlock.trail --trace steps");
  addViewOptions(command).action(async (modelPath: string, trailPath: string, flags: ReplayFlags) => {
    if (await refusesOutputs(flags, [modelPath, trailPath])) return;
    const report = await replay(modelPath, trailPath, flags);
    process.exitCode = exitStatusOf(report);
    await showReport(report, flags.json ? "json" : flags.trace);
  });
}

async function replay(modelPath: string, trailPath: string, flags: ReplayFlags): Promise<Report> {
  const refused = (reason: string): Report => ({ ...EMPTY_REPORT, errors: [unplacedDiagnostic(trailPath, reason)] });
  const text = readTextFile(trailPath, "the trail");
  if (typeof text !== "string") return { ...EMPTY_REPORT, errors: [text] };
  const parsed = parseTrail(text);
  if (parsed.kind === "refused") return refused(parsed.reason);

  const { check, summary, defines, includeDirectories, ltl, ctl, refines } = parsed.trail;
  const formulas = flags.formulas ?? parsed.trail.formulas;
  const directories = [...(flags.include ?? []), ...includeDirectories];
  const specification = refines && {
    refines: { file: flags.refines ?? refines.file },
    map: refines.map,
    hide: refines.hide,
  };
  const loaded = loadSubject(
    NODE_HOST,
    { file: modelPath },
    {
      defines,
      includeDirectories: directories,
      ltl,
      ctl,
      formulas: formulas === undefined ? undefined : { file: formulas },
      ...specification,
    },
  );
  if (loaded.kind === "refused") return { ...EMPTY_REPORT, errors: loaded.errors };
  const replayed = await replayTrail(loaded.model, parsed.trail, loaded.refinement);
  if (replayed.kind === "refused") return refused(replayed.reason);

  const verdict = {
    kind: "violated",
    run: replayed.run,
    account: summary === undefined ? undefined : { summary, watched: loaded.refinement?.observed.flatMap(watchedOf) },
  } as const;
  const result: CheckResult = { check, verdict, ...NO_FIGURES, notes: [NOTES[replayed.kind]] };
  const report = buildReport(
    loaded.model,
    { results: [result], warnings: [] },
    { maxSteps: stepsNeeded(flags), room: heapRoom },
  );
  const error =
    flags.html && writeOutput(flags.html, REPORT_FILES.html, htmlPieces(reportPage(report, loaded.model.files)));
  return error ? { ...report, errors: [error] } : report;
}
