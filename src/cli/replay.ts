import type { Command } from "commander";
import { unplacedDiagnostic } from "../base/diagnostic";
import { watchedOf } from "../engines/explicit/refinement-check";
import type { CheckResult } from "../engines/result";
import { loadSubject } from "../library/subject";
import { heapRoom } from "../node/heap";
import { readTextFile, writeAtomically } from "../node/text-file";
import { htmlPieces } from "../report/html/html";
import { reportPage } from "../report/html/page-data";
import { buildReport, EMPTY_REPORT, type Report } from "../report/report";
import { parseTrail } from "../trace/trail/format";
import { replayTrail } from "../trace/trail/trail";
import { exitStatusOf } from "./exit-status";
import { addViewOptions, collect, type SourceFlags, stepsNeeded, type ViewFlags } from "./options";
import { showReport } from "./output";

type ReplayFlags = ViewFlags & Pick<SourceFlags, "include"> & { readonly refines?: string };

const NO_SEARCH = { states: 0, transitions: 0, depth: 0, bytes: 0, stateBytes: 0, seconds: 0 };
const NOTES = {
  confirmed: "Replayed from the trail, and confirmed.",
  executed:
    "Replayed from the trail. This run alone does not prove the violation; only a search can. The verdict is repeated from the trail, unchecked.",
};

export function addReplayCommand(program: Command): void {
  const command = program
    .command("replay")
    .description("execute a saved counterexample again, confirm it and show it")
    .argument("<model>", "the Promela file that the trail was made from")
    .argument("<trail>", "a file written by --trail-dir; it knows the -D options and the check")
    .option("-I, --include <dir>", "look for included files here first (repeatable)", collect)
    .option("--refines <specification>", "for a refinement's trail, where the specification is now")
    .addHelpText("after", "\nExample:\n  whorl replay lock.pml trails/lock.pml.deadlock.trail --trace steps");
  addViewOptions(command).action(async (modelPath: string, trailPath: string, flags: ReplayFlags) => {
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
  const directories = [...(flags.include ?? []), ...includeDirectories];
  const specification = refines && {
    refines: { file: flags.refines ?? refines.file },
    map: refines.map,
    hide: refines.hide,
  };
  const loaded = loadSubject(
    { file: modelPath },
    { defines, includeDirectories: directories, ltl, ctl, ...specification },
  );
  if (loaded.kind === "refused") return { ...EMPTY_REPORT, errors: loaded.errors };
  const replayed = await replayTrail(loaded.model, parsed.trail, loaded.refinement);
  if (replayed.kind === "refused") return refused(replayed.reason);

  const verdict = {
    kind: "violated",
    run: replayed.run,
    account: summary === undefined ? undefined : { summary, watched: loaded.refinement?.observed.flatMap(watchedOf) },
  } as const;
  const result: CheckResult = { check, verdict, ...NO_SEARCH, notes: [NOTES[replayed.kind]] };
  const report = buildReport(
    loaded.model,
    { results: [result], warnings: [] },
    { maxSteps: stepsNeeded(flags), room: heapRoom },
  );
  const error =
    flags.html && writeAtomically(flags.html, "the page", htmlPieces(reportPage(report, loaded.model.files)));
  return error ? { ...report, errors: [error] } : report;
}
