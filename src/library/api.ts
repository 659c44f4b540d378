/** What the package exports on every platform. Each entry point adds `verify` and `parse`, with its host. */

export type { Diagnostic } from "../base/diagnostic";
export type { BuchiAutomaton } from "../ltl2ba/automaton";
export type { Report, Result } from "../report/report";
export type { Trace, TraceMessage, TraceStep } from "../trace/trace";
export { type AutomatonFormat, formatAutomaton, type TranslatedLtl, translateLtl } from "./ltl";
export type { ModelSource } from "./model-source";
export type { Progress, SourceOptions, VerifyOptions } from "./options";
export type { ParsedModel } from "./parse";
export type { Refusal } from "./subject";
