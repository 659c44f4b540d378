import type { Run } from "../../compile/stepper/types";
import { markingAfter, type Net, pumpedPlaces } from "../../ir/net";

/**
 * For a run that can be executed, and one of a net's own checks other than `deadlock`: whether it shows a violation.
 * Undefined if no run can.
 */
export function violatesNet(net: Net, check: string, { choices, cycleStart }: Run): boolean | undefined {
  const steps = Array.from(choices, ({ transition }) => transition);
  if (check === "bounded") return cycleStart !== undefined && pumpedPlaces(net, steps.slice(cycleStart)).length > 0;
  if (check === "safe") return markingAfter(net, steps).some((tokens) => tokens > 1);
  return undefined;
}
