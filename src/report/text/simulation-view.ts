import type { Simulation } from "../../trace/simulate/simulate";
import { violatedCheck } from "../../trace/simulate/simulate";
import { simulationOutcome } from "../words";
import { paint, type Terminal } from "./terminal";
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
