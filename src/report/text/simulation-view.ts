import type { RandomRunsResult, Simulation } from "../../trace/simulate/simulate";
import { violatedCheck } from "../../trace/simulate/simulate";
import { randomRunsOutcome, simulationOutcome } from "../words";
import { paint, printable, type Terminal } from "./terminal";
import { type TraceView, traceLines } from "./trace-view";

export function* simulationLines(simulation: Simulation, view: TraceView, terminal: Terminal): Generator<string> {
  const { end, trace } = simulation;
  const hasFailed = violatedCheck(end) !== undefined;
  if (hasFailed || view !== "none") {
    yield* traceLines(trace, view, terminal);
    yield "";
  }
  yield paint(terminal, hasFailed ? "red" : "bold", simulationOutcome(simulation));
}

export function* randomRunsLines(result: RandomRunsResult, view: TraceView, terminal: Terminal): Generator<string> {
  if ("trace" in result) {
    yield* traceLines(result.trace, view, terminal);
    yield "";
  }
  yield paint(terminal, "trace" in result ? "red" : "bold", printable(randomRunsOutcome(result)));
}
