import { Interrupted } from "../../src/base/limits";
import { type Machine, Outgrown, Status } from "../../src/machine/machine";

/** What a machine can be made to do in place of expanding a state. Only a worker can exit. */
const MACHINE_FAILURES = {
  throw: (): never => {
    throw new Error("an injected failure");
  },
  "full buffer": (): never => {
    throw new Outgrown({ kind: "fanOut" });
  },
  "no memory": (): never => {
    throw new RangeError("Array buffer allocation failed");
  },
  cancellation: (): never => {
    throw new Interrupted("cancelled");
  },
  exit: (): never => process.exit(1),
};

/** Every kind of failure, the threads that can have it, and the worst that it may lead to. */
export const FAILURES = [
  { kind: "throw", thread: "main", excuses: "error" },
  { kind: "throw", thread: "worker", excuses: "error" },
  { kind: "full buffer", thread: "main", excuses: "nothing" },
  { kind: "full buffer", thread: "worker", excuses: "nothing" },
  { kind: "no memory", thread: "main", excuses: "error" },
  { kind: "no memory", thread: "worker", excuses: "error" },
  { kind: "exit", thread: "worker", excuses: "inconclusive" },
  { kind: "cancellation", thread: "main", excuses: "inconclusive" },
  { kind: "refused allocations", thread: "main", excuses: "inconclusive" },
  { kind: "refused threads", thread: "main", excuses: "nothing" },
  { kind: "small budget", thread: "main", excuses: "inconclusive" },
  { kind: "short address space", thread: "main", excuses: "inconclusive" },
] as const;

/** It comes after so many expansions, allocations or threads. A budget or address space grows with the number. */
export type Failure = (typeof FAILURES)[number] & { readonly after: number };

const EVENTS = [
  "threads started",
  "narrowed layouts",
  "expansions by the main thread",
  "expansions by workers",
  "reduced expansions by workers",
  "provisos applied by workers",
  "chances to fail",
  "failures",
  "uses of a machine that has thrown",
] as const;

export type Event = (typeof EVENTS)[number];

/** What a worker finds in its environment data under `WORKER_DATA`. */
export interface WorkerData {
  readonly failure: Failure | undefined;
  readonly counts: Int32Array;
  /** One word, which the worker sets once it has a machine. */
  readonly isReady: Int32Array;
}

export const WORKER_DATA = "whorl-crosscheck";

export function sharedWords(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * length));
}

/** One thread's part in making a verification fail, and in counting what all threads did. */
export class Injector {
  constructor(
    private readonly thread: Failure["thread"],
    private readonly failure: Failure | undefined,
    readonly counts: Int32Array = sharedWords(EVENTS.length),
  ) {}

  get events(): Record<Event, number> {
    return Object.fromEntries(EVENTS.map((event, index) => [event, this.counts[index]])) as Record<Event, number>;
  }

  /** Returns how often it had happened before. */
  count(event: Event): number {
    const before = Atomics.add(this.counts, EVENTS.indexOf(event), 1);
    Atomics.notify(this.counts, EVENTS.indexOf(event));
    return before;
  }

  /** Whether it happened in time. */
  waitFor(event: Event, milliseconds: number): boolean {
    const index = EVENTS.indexOf(event);
    return Atomics.wait(this.counts, index, this.counts[index], milliseconds) !== "timed-out";
  }

  /** Throws if the system is to refuse this request. Once it has refused one, it refuses all. */
  request(kind: "refused allocations" | "refused threads"): void {
    if (this.failure?.kind !== kind || this.count("chances to fail") < this.failure.after) return;
    this.count("failures");
    MACHINE_FAILURES["no memory"]();
  }

  /**
   * Generated code that throws may stop anywhere, with its registers in any state. So a machine that has thrown, of
   * itself or by injection, finds no more successors. `mayFail` is asked before each expansion.
   */
  wrap(machine: Machine, mayFail: () => boolean): Machine {
    let hasThrown = false;
    const expansion =
      (method: "expand" | "expandFully"): Machine["expand"] =>
      (states, offset, first) => {
        if (hasThrown) {
          this.count("uses of a machine that has thrown");
          return first;
        }
        hasThrown = true;
        const end = machine[method](states, offset, first);
        this.countExpansion(method, machine.status[0]);
        if (mayFail()) this.failIfDue();
        hasThrown = false;
        return end;
      };
    const overrides = { expand: expansion("expand"), expandFully: expansion("expandFully") };
    return new Proxy(machine, { get: (target, key) => Reflect.get(key in overrides ? overrides : target, key) });
  }

  private countExpansion(method: "expand" | "expandFully", status: number): void {
    if (this.thread === "main") this.count("expansions by the main thread");
    else {
      this.count("expansions by workers");
      if (status & Status.Reduced) this.count("reduced expansions by workers");
      if (method === "expandFully") this.count("provisos applied by workers");
    }
  }

  private failIfDue(): void {
    const { failure } = this;
    if (failure?.thread !== this.thread || !(failure.kind in MACHINE_FAILURES)) return;
    if (this.count("chances to fail") !== failure.after) return;
    this.count("failures");
    MACHINE_FAILURES[failure.kind as keyof typeof MACHINE_FAILURES]();
  }
}
