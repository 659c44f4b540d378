import { Interrupted } from "../base/limits";
import type { Trace } from "./trace";

/** What long traces may take in all. Brief ones are always made. */
export interface Allowance {
  /** In bytes. It is asked only if a run is long. */
  readonly room?: () => number;
  /** As `Date.now()` counts. */
  readonly deadline?: number;
}

/** What a step, a change and a message take on V8's heap, with their texts and a third more for collecting them. */
const BYTES = { step: 130, change: 150, message: 200 };
/** Printing a trace cannot be stopped halfway, so its time is set aside. This is the rate of a list of steps. */
const BYTES_PRINTED_PER_MILLISECOND = 100_000;

/** Decides from the brief trace of a run whether a longer one fits, before any memory is spent on it. */
export class TraceBudget {
  private room: number | undefined;
  private bytes = 0;

  constructor(private readonly allowance: Allowance) {}

  /** Gives what `build` makes, or throws `Interrupted` if that many steps would not fit or could not be printed in time. */
  spend(brief: Trace, steps: number, build: () => Trace): Trace {
    const changes = brief.steps.reduce((count, step) => count + step.changes.length, 0);
    const sample = BYTES.step * brief.steps.length + BYTES.change * changes + BYTES.message * brief.messages.length;
    this.bytes += (sample * steps) / brief.steps.length;
    this.room ??= this.allowance.room?.() ?? Infinity;
    this.check();
    const trace = build();
    if (trace.limit) throw new Interrupted(trace.limit);
    this.check();
    return trace;
  }

  private check(): void {
    if (this.bytes > (this.room ?? Infinity)) throw new Interrupted("memory-limit");
    const printed = Date.now() + this.bytes / BYTES_PRINTED_PER_MILLISECOND;
    if (printed > (this.allowance.deadline ?? Infinity)) throw new Interrupted("time-limit");
  }
}
