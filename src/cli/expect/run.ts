import { type Diagnostic, unplacedDiagnostic } from "../../base/diagnostic";
import type { Host } from "../../library/host";
import type { VerifyOptions } from "../../library/options";
import { askedChecks, type SourcedReport, verifyWithSources } from "../../library/verify";
import { EMPTY_REPORT, unreadReport } from "../../report/report";
import { commandHost } from "../host";

/** One verification that a model asks for. Plain data, so that any thread can do it. */
export interface Run {
  readonly model: string;
  /** Where it is asked for, with an empty message. */
  readonly comment: Diagnostic;
  readonly optionText: string;
  readonly options: VerifyOptions;
  /** Names of checks, or `assertions:LINE`. */
  readonly violated: readonly string[];
  readonly denyWarnings?: boolean;
  /** Why it cannot be done. */
  readonly fault?: Diagnostic;
}

export interface Outcome extends SourcedReport {
  /** Whorl itself failed. */
  readonly isBug?: true;
  /** The files that another thread has read. */
  readonly inputs?: readonly string[];
}

function refusedOutcome(error: Diagnostic): Outcome {
  return { report: { ...EMPTY_REPORT, errors: [error] }, sources: [] };
}

/** For a run that was never begun. */
export function cancelledOutcome({ model, options, fault }: Run): Outcome {
  return fault
    ? refusedOutcome(fault)
    : { report: unreadReport(model, askedChecks(options), "cancelled"), sources: [] };
}

/** The run's own options override the defaults. */
export async function perform(host: Host, run: Run, defaults: VerifyOptions): Promise<Outcome> {
  if (run.fault) return refusedOutcome(run.fault);
  const own = Object.entries(run.options).filter(([, value]) => value !== undefined);
  try {
    return await verifyWithSources(host, [{ file: run.model }], { ...defaults, ...Object.fromEntries(own) });
  } catch (error) {
    // One model must not cost the others their verdicts.
    return { ...refusedOutcome(unplacedDiagnostic(run.model, `this is a bug in Whorl: ${error}`)), isBug: true };
  }
}

/** Runs that several threads take from, in order. */
export interface Queue {
  readonly runs: readonly Run[];
  readonly defaults: VerifyOptions;
  /** The memory of all the threads together. */
  readonly totalBytes: number;
  /** Shared: the index of the next run, and whether all are to stop. */
  readonly control: Int32Array;
}

export const NEXT = 0;
export const STOP = 1;

/** A busy thread hears no message, so it looks at the queue. */
export async function drain(queue: Queue, onOutcome: (index: number, outcome: Outcome) => void): Promise<void> {
  const { runs, defaults, control } = queue;
  const isStopped = (): boolean => Atomics.load(control, STOP) !== 0;
  const host = commandHost(queue.totalBytes, isStopped);
  while (!isStopped()) {
    const index = Atomics.add(control, NEXT, 1);
    if (index >= runs.length) return;
    onOutcome(index, await perform(host, runs[index], defaults));
    // A small run never yields by itself, and timers, signals and messages need their turn.
    await new Promise(setImmediate);
  }
}
