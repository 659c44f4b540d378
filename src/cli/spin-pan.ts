import type { Model } from "../ir/model";
import { searchOptionsOf } from "../library/search-options";
import { spareMemory } from "../node/resources";
import { noteInputs } from "../node/text-file";
import { verifyModel } from "../verify/verify";
import { commandHost } from "./host";
import { interruptible } from "./interrupt";
import { claimsOf } from "./spin/claims";
import { type PanOptions, parsePanOptions } from "./spin/pan-options";
import { errorsOf, panReportLines } from "./spin/pan-report";
import { planSearch } from "./spin/plan";
import { loadSealed, type Sealed, type Source } from "./spin/source";
import { fail, failWith, showLines, showWarnings, statusAfterWriting } from "./spin-output";
import { findTrail, replay, saveTrail, trailName } from "./spin-trails";

/** What a compiled `pan.c` asks for. */
export async function runPan(args: readonly string[], sealed: Sealed): Promise<number> {
  const options = parsePanOptions(args);
  if (options.kind === "refused") return fail("pan", options.reason);
  noteInputs([sealed.path, ...sealed.included.map(([path]) => path)]);
  const loaded = loadSealed(sealed);
  return loaded.kind === "refused" ? failWith(loaded.errors) : pan(loaded.model, sealed, options);
}

export async function pan(model: Model, source: Source, options: PanOptions): Promise<number> {
  if (options.replay !== undefined) {
    const loaded = { kind: "loaded" as const, model, expressions: [], requested: [], warnings: [] };
    return replay(findTrail(source.path, options.replay), () => loaded, { statements: true, noIndent: true });
  }
  const plan = planSearch(model, claimsOf(model, source), options);
  if (plan.kind === "refused") return fail("pan", plan.reason);

  const { megabytes = Infinity, minutes = Infinity, numberedTrails } = options;
  const fairness = options.fair ? "weak" : "none";
  const started = performance.now();
  const verification = await interruptible((signal) => {
    const search = searchOptionsOf(commandHost(), {
      fairness,
      signal,
      // The report is of a search's figures.
      engine: "explicit",
      reduce: !options.noReduce,
      store: options.bitstate ? "bitstate" : "exact",
      failFast: plan.errorLimit === 1,
      maxMemory: Math.min(megabytes * 2 ** 20, spareMemory()),
      maxTime: minutes * 60,
    });
    return verifyModel(plan.model, { ...search, checks: plan.checks });
  });
  const seconds = (performance.now() - started) / 1000;

  const saved = errorsOf(verification, plan).slice(0, numberedTrails ? undefined : 1);
  const paths = saved.map((_, index) => trailName(source.path, numberedTrails ? String(index + 1) : ""));
  const faults = await Promise.all(
    saved.map((error, index) => saveTrail(paths[index], model, error, { ...source, fairness })),
  );
  const trails = paths.map((path, index) => (faults[index] ? undefined : path));
  await showWarnings(verification.warnings);
  await showLines(panReportLines(plan, options, { verification, trails, seconds }));
  return statusAfterWriting(faults);
}
