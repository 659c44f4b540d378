import { within } from "../../base/limits";
import type { Engine } from "../engine";
import { obstacleSentence } from "./obstacle";

/** Computes with sets of states, as decision diagrams. */
export const symbolicEngine: Engine = {
  name: "symbolic",
  obstacle: (_, { kind }) => (kind === "refinement" ? obstacleSentence(kind) : undefined),
  async decide(problem, supervisor) {
    // A small search never needs it.
    const { decide } = await import("./decide");
    within(supervisor.limits, () => decide(problem, supervisor));
  },
};
