import { MAX_CHANNELS, MAX_PRIORITY } from "../../ir/model";
import type { Fault } from "../../system/term";

export function runTimeError(describe: (value: number) => string): Fault {
  return { kind: "run-time error", describe };
}

export const ASSERTION: Fault = { kind: "assertion", describe: () => "the assertion is false" };
export const NO_CHANNEL = runTimeError((value) =>
  value === 0 ? "the channel variable is not set" : `channel ${value} does not exist, or its owner has ended`,
);
export const RENDEZVOUS_POLLED = runTimeError(() => "a rendezvous channel cannot be polled");
export const RENDEZVOUS_IN_D_STEP = runTimeError(() => "a d_step cannot send on a rendezvous channel");
export const D_STEP_BLOCKS = runTimeError(() => "the d_step blocks after its first statement");
export const NONDETERMINISM = runTimeError(() => "a D_proctype has more than one executable step");
export const TOO_MANY_CHANNELS = runTimeError(() => `more than ${MAX_CHANNELS} channels would exist`);
export const TOO_MANY_TOKENS = runTimeError(() => "a place would get more tokens than can be counted");
export const ENABLED_OF_ITSELF = runTimeError(() => "a process cannot ask whether it is itself enabled");
export const BAD_PRIORITY = runTimeError((value) => `a priority must be from 1 to ${MAX_PRIORITY}, not ${value}`);

export function wrongArity(wanted: number, given: number): Fault {
  return runTimeError(() => `the channel's messages have ${wanted} fields, not ${given}`);
}

export function badIndex(name: string, length: number): Fault {
  return runTimeError((value) => `index ${value} is out of bounds for ${name}[${length}]`);
}
