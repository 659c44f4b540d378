import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Diagnostic } from "../base/diagnostic";
import type { Model } from "../ir/model";
import type { Fairness } from "../machine/search";
import { writeOutput } from "../node/output-file";
import { readTextFile } from "../node/text-file";
import type { LoadResult } from "../promela/load";
import { parseTrail, type Trail, trailPieces } from "../trace/trail/format";
import { makeTrail, replayTrail } from "../trace/trail/trail";
import { EMPTY_CHANNELS_CHECK, withEmptyChannelsCheck } from "./spin/empty-channels";
import type { PanError } from "./spin/pan-report";
import { replayText } from "./spin/runs";
import type { Source } from "./spin/source";
import type { Display } from "./spin/spin-options";
import { fail, failWith, showRun } from "./spin-output";

/** A trail remembers how the model was read, so a replay need not repeat `-D`, `-f` or `-N`. */
type Reading = Pick<Source, "defines" | "includeDirectories" | "ltl" | "claimFile">;

/** pan writes into the working directory, wherever the model is. */
export function trailName(modelPath: string, number = "", suffix = "trail"): string {
  return `${basename(modelPath)}${number}.${suffix}`;
}

export function findTrail(modelPath: string, number = "", suffix = "trail"): string {
  const [here, beside] = [trailName(modelPath, number, suffix), `${modelPath}${number}.${suffix}`];
  return !existsSync(here) && existsSync(beside) ? beside : here;
}

export async function saveTrail(
  path: string,
  model: Model,
  { check, run }: PanError,
  { defines, includeDirectories = [], ltl, claimFile, fairness }: Reading & { readonly fairness: Fairness },
): Promise<Diagnostic | undefined> {
  const trail = await makeTrail(model, check, { run }, { defines, ltl, fairness, includeDirectories, ctl: [] });
  return writeOutput(path, "the trail", trailPieces({ ...trail, ...(claimFile !== undefined && { claimFile }) }));
}

function readingOf(trail: Trail): Reading {
  const claimFile = "claimFile" in trail && typeof trail.claimFile === "string" ? trail.claimFile : undefined;
  return { defines: trail.defines, includeDirectories: trail.includeDirectories, ltl: trail.ltl, claimFile };
}

export async function replay(path: string, load: (reading: Reading) => LoadResult, display: Display): Promise<number> {
  if (!existsSync(path)) return fail("spin", `cannot find trail file ${path}`);
  const text = readTextFile(path, "the trail");
  if (typeof text !== "string") return failWith([text]);
  if (/^-?\d+:-?\d+:-?\d+\s/.test(text)) {
    return fail("spin", `${path} was written by SPIN, whose step numbers Whorl cannot follow; verify the model again`);
  }
  const parsed = parseTrail(text);
  if (parsed.kind === "refused") return fail("spin", `${path}: ${parsed.reason}`);
  const loaded = load(readingOf(parsed.trail));
  if (loaded.kind === "refused") return failWith(loaded.errors);
  const model = parsed.trail.check === EMPTY_CHANNELS_CHECK ? withEmptyChannelsCheck(loaded.model) : loaded.model;
  const replayed = await replayTrail(model, parsed.trail);
  if (replayed.kind === "refused") return fail("spin", `${path}: ${replayed.reason}`);
  return showRun(replayText(loaded.model, replayed.run, display));
}
