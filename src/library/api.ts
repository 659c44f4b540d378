/** What the package exports on every platform. Each entry point adds `verify`, `parse` and `stats`, with its host. */

export type { Diagnostic } from "../base/diagnostic";
export type { BuchiAutomaton } from "../ltl2ba/automaton";
export type { Report, Result } from "../report/report";
export type { Stats, StatsReport } from "../report/stats";
export type { Trace, TraceMessage, TraceStep } from "../trace/trace";
export { type AutomatonFormat, formatAutomaton, type TranslatedLtl, translateLtl } from "./ltl";
export type { ModelSource } from "./model-source";
export type { Progress, SourceOptions, VerifyOptions } from "./options";
export type { ParsedModel } from "./parse";
export type { SimulateOptions, SimulationReport } from "./simulate";
export type { StatsOptions } from "./stats";
export type { Refusal } from "./subject";
