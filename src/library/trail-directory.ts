import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { Interrupted, type Limits, within } from "../base/limits";
import { entry } from "../base/memo";
import { baseName } from "../base/span";
import { type CheckResult, resultName } from "../engines/result";
import type { Model } from "../ir/model";
import { type TrailSetup, trailPieces } from "../trace/trail/format";
import { makeTrail } from "../trace/trail/trail";
import type { Host } from "./host";

export interface SavedTrails {
  /** By `resultName`. */
  readonly paths: Map<string, string>;
  readonly errors: Diagnostic[];
  readonly warnings: Diagnostic[];
}

/** Saves the counterexamples of one model. A check's later run replaces its earlier one. */
export interface TrailWriter {
  save(result: CheckResult): void;
  finish(): Promise<SavedTrails>;
}

/** Saves counterexamples as `MODEL.CHECK.trail`, and numbers the names that one command would use twice. */
export class TrailDirectory {
  private readonly uses = new Map<string, number>();

  constructor(
    private readonly host: Host,
    private readonly directory: string,
    private readonly setup: TrailSetup,
    private readonly limits: Limits,
  ) {}

  writerFor(model: Model): TrailWriter {
    const { host, directory, setup, limits } = this;
    const { path } = model.files[0];
    const saved: SavedTrails = { paths: new Map(), errors: [], warnings: [] };
    const names = new Map<string, string>();
    const jobs = new Map<object, Promise<void>>();
    const write = async (result: CheckResult, violation: Parameters<typeof makeTrail>[2]): Promise<void> => {
      const { check } = result;
      const name = entry(names, resultName(result), () =>
        this.uniqueName(`${baseName(path)}.${check.replace(/\W/g, "-")}`),
      );
      try {
        const trail = await within(limits, () => makeTrail(model, check, violation, setup));
        const outcome = host.saveText(directory, name, "the trail", trailPieces(trail));
        if (typeof outcome === "string") saved.paths.set(resultName(result), outcome);
        else saved.errors.push(outcome);
      } catch (error) {
        if (!(error instanceof Interrupted)) throw error;
        saved.warnings.push(unplacedDiagnostic(path, `a limit was reached before the trail of ${check} was saved`));
      }
    };
    return {
      save(result) {
        const { verdict } = result;
        if (verdict.kind === "violated") entry(jobs, verdict.run, () => write(result, verdict));
      },
      finish: () => Promise.all(jobs.values()).then(() => saved),
    };
  }

  private uniqueName(name: string): string {
    // Some file systems do not tell capitals from small letters.
    const use = (this.uses.get(name.toLowerCase()) ?? 0) + 1;
    this.uses.set(name.toLowerCase(), use);
    return `${name}${use > 1 ? `.${use}` : ""}.trail`;
  }
}
