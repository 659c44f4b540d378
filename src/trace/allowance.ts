import { Interrupted } from "../base/limits";
import type { Trace } from "./trace";

/** What long traces may take in all. */
export interface Allowance {
  /** In bytes. It is asked only if a run is long. */
  readonly room?: () => number;
  /** As `Date.now()` counts. */
  readonly deadline?: number;
}

/** What a step, a change and a message take on V8's heap, with a third more for collecting them. */
const BYTES = { step: 130, change: 150, message: 200 };
/** Printing a trace cannot be stopped halfway, so its time is set aside. This is the rate of a list of steps. */
const BYTES_PRINTED_PER_MILLISECOND = 100_000;

/** This little is within what every limit allows on top. */
const FREE_BYTES = 24 * 2 ** 20;

/** Decides from a short trace of a run whether a longer one fits, before any memory is spent on it. */
export class TraceBudget {
  private room: number | undefined;
  private bytes = 0;

  constructor(private readonly allowance: Allowance) {}

  /** Gives what `build` makes, or throws `Interrupted` if that many steps would not fit or could not be printed in time. */
  spend(sample: Trace, steps: number, build: () => Trace): Trace {
    let bytes = BYTES.step * sample.steps.length + BYTES.message * sample.messages.length;
    for (const { changes } of sample.steps) for (const { value } of changes) bytes += BYTES.change + value.length;
    this.bytes += (bytes * steps) / sample.steps.length;
    this.check();
    const trace = build();
    if (trace.limit) throw new Interrupted(trace.limit);
    this.check();
    return trace;
  }

  private check(): void {
    if (this.bytes <= FREE_BYTES) return;
    this.room ??= this.allowance.room?.() ?? Infinity;
    if (this.bytes > this.room) throw new Interrupted("memory-limit");
    const printed = Date.now() + this.bytes / BYTES_PRINTED_PER_MILLISECOND;
    if (printed > (this.allowance.deadline ?? Infinity)) throw new Interrupted("time-limit");
  }
}
