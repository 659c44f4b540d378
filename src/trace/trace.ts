/** A run in the model's own terms, as plain data. Every view and the JSON are made from it. */

import type { Excerpt } from "../base/diagnostic";
import type { LimitReason } from "../base/limits";

export interface Trace {
  /** The number of steps in the run. `steps` has fewer if the trace was made with `maxSteps`, or has a `limit`. */
  readonly length: number;
  /** The index of the step that begins the cycle. It is `length` if the run stops and repeats its last state. */
  readonly cycleStart: number | null;
  readonly explanation: Explanation;
  /** Every process that appears, in order of pid and then of appearance. */
  readonly processes: readonly TraceProcess[];
  /** The whole initial state. Applying each step's changes gives every later one. */
  readonly initial: readonly Change[];
  readonly steps: readonly TraceStep[];
  /** In the order of sending. */
  readonly messages: readonly TraceMessage[];
  /** Why it has fewer steps than were asked for. If it lacks the last one, the explanation is empty too. */
  readonly limit?: LimitReason;
}

export interface ProcessId {
  readonly pid: number;
  /** The name of its proctype. */
  readonly process: string;
}

export interface TraceProcess extends ProcessId {
  /** `Alice`, or `node[3]` if the run has several of its kind. */
  readonly label: string;
}

export interface Statement extends ProcessId {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

export interface TraceStep extends Statement {
  /** The place in the run, from 0. */
  readonly index: number;
  /** The receiver of a rendezvous. */
  readonly partner?: Statement;
  readonly changes: readonly Change[];
  /** What an assignment stores, if that changes nothing: a lost update looks like this. */
  readonly rewrites?: NamedValue;
  /** What a `printf` shows. */
  readonly output?: string;
  /** An assertion that fails here, or a run-time error. */
  readonly failure?: string;
  /** The process is removed, with its variables and channels. */
  readonly exit?: true;
  /** The process that a `run` starts. */
  readonly starts?: ProcessId;
  /** The channel and text of a message that it receives, if the sender is unknown. */
  readonly receives?: string;
  /**
   * How it bears on the violation, in a trace of up to `BRIEF_STEPS`. A step without a role is needed, but no more.
   * - cause: needed, and a free choice or an assignment whose value is used after the process's next receive.
   * - repeated: a middle pass of a loop that the process runs on its own.
   * - unrelated: the violation does not depend on it.
   */
  readonly role?: "cause" | "repeated" | "unrelated";
  /** What was left out just before this step. */
  readonly skipped?: Gap;
}

export interface Gap {
  readonly steps: number;
  /** How many of them send a message; null if they were not followed one by one, as in a long simulation. */
  readonly messages: number | null;
  /** What they changed in all. */
  readonly changes: readonly Change[];
  /** The processes that are there after them. One without variables may be missing. */
  readonly processes: readonly ProcessId[];
}

export interface NamedValue {
  readonly name: string;
  /** As the model would write it: `true`, an mtype's or a channel's name, or a number. */
  readonly value: string;
}

export interface Change extends NamedValue {
  /** For a channel the value is its content; an atom is a condition in the formula that is being checked. */
  readonly kind: "variable" | "channel" | "atom";
  /** The owner of a local variable or channel. */
  readonly pid?: number;
  /** A local of a process that this step starts, which is no parameter and is 0 or empty. */
  readonly blank?: true;
}

export interface TraceMessage {
  /** The index of the step that sends it. */
  readonly step: number;
  /** The index of the step that receives it: the same for a rendezvous, null if it stays in the channel. */
  readonly received: number | null;
  readonly channel: string;
  readonly from: string;
  readonly fromPid: number;
  readonly to: string | null;
  readonly toPid: number | null;
  readonly text: string;
}

/** Why the run is shown. */
export interface Explanation {
  readonly summary: string;
  /** The statement, claim or label that the summary speaks of. */
  readonly at?: Excerpt;
  /** Each condition of a formula, with its value at the end of the run or along the cycle. */
  readonly atoms: readonly NamedValue[];
  /** What the failing statement or the property reads, at the end of the run. */
  readonly values: readonly NamedValue[];
  /** The processes that are stuck at the end of the run, or stand still during its cycle. */
  readonly waiting: readonly Wait[];
}

/** `text` lists the statements that the process could take next. */
export interface Wait extends Statement {
  /** "resting" is blocked at an end label; "passed-over" can move at some point of the cycle, but never does. */
  readonly status: "blocked" | "resting" | "passed-over";
  /** The statements of `text`, one by one. */
  readonly options: readonly string[];
  /** What holds the process, if not its statements' own conditions. */
  readonly cause?: "provided" | "process-limit";
  readonly values: readonly NamedValue[];
}
