import type { Change, Gap, Trace, TraceStep } from "./trace";

export interface ProcessState {
  readonly process: string;
  readonly locals: Map<string, Change>;
}

/** The values at some point of a trace, from adding up its changes. Each value is the change that set it. */
export class TraceState {
  readonly shared = new Map<string, Change>();
  /** By pid. A pid that is used again starts afresh. */
  readonly processes = new Map<number, ProcessState>();

  constructor(private readonly trace: Trace) {
    this.apply(trace.initial);
  }

  /** Moves to just before a step. */
  pass(gap: Gap | undefined): void {
    if (!gap) return;
    const earlier = new Map(this.processes);
    this.processes.clear();
    for (const { pid, process } of gap.processes) {
      const known = earlier.get(pid);
      this.processes.set(pid, known?.process === process ? known : { process, locals: new Map() });
    }
    this.apply(gap.changes);
  }

  take({ pid, exit, starts, changes }: TraceStep): void {
    if (exit) this.processes.delete(pid);
    if (starts) this.processes.set(starts.pid, { process: starts.process, locals: new Map() });
    this.apply(changes);
  }

  values(): Change[] {
    return [...this.shared.values(), ...[...this.processes.values()].flatMap(({ locals }) => [...locals.values()])];
  }

  private apply(changes: readonly Change[]): void {
    for (const change of changes) {
      const values = change.pid === undefined ? this.shared : this.process(change.pid).locals;
      values.set(`${change.kind} ${change.name}`, change);
    }
  }

  /** A process that no step has started is there from the beginning, and so the first with its pid. */
  private process(pid: number): ProcessState {
    const state = this.processes.get(pid) ?? {
      process: this.trace.processes.find((candidate) => candidate.pid === pid)?.process ?? "",
      locals: new Map(),
    };
    this.processes.set(pid, state);
    return state;
  }
}

/** The state after the first `count` of the steps that the trace holds. */
export function stateAfter(trace: Trace, count: number): TraceState {
  const state = new TraceState(trace);
  for (const step of trace.steps.slice(0, count)) {
    state.pass(step.skipped);
    state.take(step);
  }
  return state;
}
