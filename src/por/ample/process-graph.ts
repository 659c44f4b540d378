import { analyseControlFlow, keepsControl } from "../../ir/control-flow";
import type { Expression } from "../../ir/expression";
import { type ChannelInstance, isRendezvous, type ProcessInstance, type System } from "../../ir/instance";
import type { Values } from "../../ir/intervals";
import type { Action, Location, Transition } from "../../ir/model";
import { executableAt } from "../../ir/offers";
import { ValueAnalysis } from "../../ir/value-analysis";
import { decide } from "./comparisons";

/** The transitions of a location that can be executable, given the truth of some conditions. */
export function possibleSteps(
  location: Location,
  truthOf: (condition: Expression) => boolean | undefined,
): Transition[] {
  const possible = new Set(
    executableAt(location, ({ action }) => (action.kind === "guard" ? truthOf(action.condition) : undefined)),
  );
  // A rendezvous is the sender's step, so no guard of the receiver overrides it.
  return location.levels.flat().filter((step) => possible.has(step) || step.action.kind === "receive");
}

export interface Arrival {
  readonly source: number;
  readonly transition: Transition;
}

/**
 * One process's control graph under the guessed bounds. While an ample set is pending its process can move, so `timeout` is
 * false throughout, and steps that need it are left out.
 */
export class ProcessGraph {
  readonly analysis: ValueAnalysis;
  /** The steps from each location that the process can reach, by timeouts too. */
  readonly steps = new Map<number, readonly Transition[]>();
  readonly arrivals: readonly Arrival[][];
  /** The reachable locations at which other processes can move. */
  readonly stops: readonly number[];

  constructor(
    system: System,
    readonly process: ProcessInstance,
  ) {
    const { locations, start } = process.type;
    this.analysis = new ValueAnalysis(system, process);
    this.arrivals = locations.map(() => []);
    const reached = new Set([start]);
    for (const source of reached) {
      const steps = possibleSteps(locations[source], (condition) => decide(condition, this.valuesOf));
      this.steps.set(source, steps);
      for (const transition of steps) this.arrivals[transition.target].push({ source, transition });
      const taken = steps.length === locations[source].levels.flat().length ? steps : this.withTimeout(source);
      for (const { target } of taken) reached.add(target);
    }
    this.stops = [...analyseControlFlow(system.model, process.type, false).storable].filter((at) => reached.has(at));
  }

  readonly valuesOf = (expression: Expression): Values =>
    expression.kind === "system" && expression.value === "timeout" ? { min: 0, max: 0 } : this.analysis.of(expression);

  stepsAt(location: number): readonly Transition[] {
    return this.steps.get(location) ?? [];
  }

  /** The channels that a send or receive can use. */
  channelsOf(action: Action): readonly ChannelInstance[] {
    return action.kind === "send" || action.kind === "receive" ? this.analysis.channels(action.channel) : [];
  }

  /** Whether the action may be one half of a rendezvous. */
  mayMeet(action: Action): boolean {
    return this.channelsOf(action).some(isRendezvous);
  }

  mustMeet(action: Action): boolean {
    return this.mayMeet(action) && this.channelsOf(action).every(isRendezvous);
  }

  /** Whether the process can be here in the middle of an atomic sequence or d_step. */
  isHeld(location: number): boolean {
    return this.arrivals[location].some(({ transition }) => keepsControl(this.process.type, transition));
  }

  /** The locations from which one of these can be reached. */
  leadingTo(locations: Iterable<number>): Set<number> {
    const found = new Set(locations);
    for (const location of found) for (const { source } of this.arrivals[location]) found.add(source);
    return found;
  }

  private withTimeout(location: number): Transition[] {
    return possibleSteps(this.process.type.locations[location], (condition) =>
      decide(condition, (part) => this.analysis.of(part)),
    );
  }
}
