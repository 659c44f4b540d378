import { basename, join } from "node:path";
import type { Diagnostic } from "../base/diagnostic";
import type { Verification } from "../engines/result";
import type { Model } from "../ir/model";
import { type TrailSetup, trailPieces } from "../trace/trail/format";
import { makeTrail } from "../trace/trail/trail";
import { writeAtomically } from "./text-file";

export interface SavedTrails {
  /** By check. */
  readonly paths: ReadonlyMap<string, string>;
  readonly errors: readonly Diagnostic[];
}

/** Saves counterexamples as `MODEL.CHECK.trail`, and numbers the names that one command would use twice. */
export class TrailDirectory {
  private readonly uses = new Map<string, number>();

  constructor(private readonly directory: string) {}

  async save(model: Model, { results }: Verification, setup: TrailSetup): Promise<SavedTrails> {
    const paths = new Map<string, string>();
    const errors: Diagnostic[] = [];
    for (const { check, verdict } of results) {
      if (verdict.kind !== "violated") continue;
      const path = this.pathFor(`${basename(model.files[0].path)}.${check.replace(/\W/g, "-")}`);
      const error = writeAtomically(path, "the trail", trailPieces(await makeTrail(model, check, verdict, setup)));
      if (error) errors.push(error);
      else paths.set(check, path);
    }
    return { paths, errors };
  }

  private pathFor(name: string): string {
    // Some file systems do not tell capitals from small letters.
    const use = (this.uses.get(name.toLowerCase()) ?? 0) + 1;
    this.uses.set(name.toLowerCase(), use);
    return join(this.directory, `${name}${use > 1 ? `.${use}` : ""}.trail`);
  }
}
