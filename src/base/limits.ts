export type LimitReason = "time-limit" | "memory-limit" | "cancelled";

/** Says which limit has been reached, if any. It may take some microseconds. */
export type Limits = () => LimitReason | undefined;

export const UNLIMITED: Limits = () => undefined;

/** What `checkpoint` throws. Whoever catches other exceptions must let this one pass. */
export class Interrupted extends Error {
  constructor(readonly reason: LimitReason) {
    super(reason);
  }
}

function isFullStack(error: unknown): boolean {
  return error instanceof RangeError && /call stack/i.test(error.message);
}

/** V8 refuses a large array or a deep call with a RangeError. */
export function isRefusal(error: unknown): boolean {
  return isFullStack(error) || (error instanceof RangeError && /allocat|memory|array length/i.test(error.message));
}

const STEPS_BETWEEN_CLOCK_READINGS = 1000;
const MILLISECONDS_BETWEEN_POLLS = 10;

let current = UNLIMITED;
let steps = 0;
let nextPoll = 0;
/** The work that is left to the enclosing `withinWork`. */
let allowance = Number.POSITIVE_INFINITY;
const OVERRUN = new Error("the work is over its allowance");

/**
 * Throws `Interrupted` soon after a limit of the enclosing `within` is reached. Every loop that input can make long
 * calls this. It costs an addition; a step should be well under 0.1 ms of work, so count larger ones as several.
 */
export function checkpoint(work = 1): void {
  steps += work;
  if (steps >= STEPS_BETWEEN_CLOCK_READINGS) poll();
}

function poll(): void {
  allowance -= steps;
  steps = 0;
  if (allowance < 0) throw OVERRUN;
  const now = performance.now();
  if (now < nextPoll) return;
  nextPoll = now + MILLISECONDS_BETWEEN_POLLS;
  throwIfReached(current);
}

export function throwIfReached(limits: Limits): void {
  const reason = limits();
  if (reason) throw new Interrupted(reason);
}

/** Sets the limits that apply outside any `within`. Only for a program that has its thread to itself. */
export function limitAllWork(limits: Limits): void {
  current = limits;
}

/** Runs synchronous work under the limits. They end at its first `await`, since other calls may then run. */
export function within<Result>(limits: Limits, work: () => Result): Result {
  const outer = current;
  current = limits;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/** As `within`, but an interruption is returned instead of thrown. */
export function attempt<Result>(limits: Limits, work: () => Result): Result | Interrupted {
  try {
    return within(limits, work);
  } catch (error) {
    if (error instanceof Interrupted) return error;
    throw error;
  }
}

/** Gives the work up once its checkpoints have counted about this many steps, or it fills the stack. Calls do not nest. */
export function withinWork<Result>(maxSteps: number, work: () => Result): Result | undefined {
  [allowance, steps] = [maxSteps, 0];
  try {
    return work();
  } catch (error) {
    if (error === OVERRUN || isFullStack(error)) return undefined;
    throw error;
  } finally {
    allowance = Number.POSITIVE_INFINITY;
  }
}

/** Two of these, for explaining and for confirming, leave time to report within a second of a limit. */
const GRACE_MILLISECONDS = 300;

/** Limits under which work may go on for a moment after time is up, to finish what would otherwise be lost. */
export function withGrace(limits: Limits): Limits {
  let end: number | undefined;
  return () => {
    const reason = limits();
    if (reason === undefined || reason === "memory-limit") return reason;
    end ??= performance.now() + GRACE_MILLISECONDS;
    return performance.now() > end ? reason : undefined;
  };
}
