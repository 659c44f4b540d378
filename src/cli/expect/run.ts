import { type Diagnostic, unplacedDiagnostic } from "../../base/diagnostic";
import type { VerifyOptions } from "../../library/options";
import { type SourcedReport, verifyWithSources } from "../../library/verify";
import { EMPTY_REPORT } from "../../report/report";

/** One verification that a model asks for. Plain data, so that any thread can do it. */
export interface Run {
  readonly model: string;
  /** Where it is asked for, with an empty message. */
  readonly comment: Diagnostic;
  readonly optionText: string;
  readonly options: VerifyOptions;
  readonly violated: readonly string[];
  /** Why it cannot be done. */
  readonly fault?: Diagnostic;
}

export interface Outcome extends SourcedReport {
  /** Whorl itself failed. */
  readonly isBug?: true;
}

function refusedOutcome(error: Diagnostic): Outcome {
  return { report: { ...EMPTY_REPORT, errors: [error] }, sources: [] };
}

/** The run's own options override the defaults. */
export async function perform(run: Run, defaults: VerifyOptions): Promise<Outcome> {
  if (run.fault) return refusedOutcome(run.fault);
  const own = Object.entries(run.options).filter(([, value]) => value !== undefined);
  try {
    return await verifyWithSources([{ file: run.model }], { ...defaults, ...Object.fromEntries(own) });
  } catch (error) {
    // One model must not cost the others their verdicts.
    return { ...refusedOutcome(unplacedDiagnostic(run.model, `this is a bug in Whorl: ${error}`)), isBug: true };
  }
}

/** Runs that several threads take from, in order. */
export interface Queue {
  readonly runs: readonly Run[];
  readonly defaults: VerifyOptions;
  /** One shared element: the index of the next run. */
  readonly next: Int32Array;
}

export async function drain(
  { runs, defaults, next }: Queue,
  signal: AbortSignal,
  onOutcome: (index: number, outcome: Outcome) => void,
): Promise<void> {
  while (!signal.aborted) {
    const index = Atomics.add(next, 0, 1);
    if (index >= runs.length) return;
    onOutcome(index, await perform(runs[index], { ...defaults, signal }));
    // A small run never yields by itself, and timers, signals and messages need their turn.
    await new Promise(setImmediate);
  }
}
