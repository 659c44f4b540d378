import { entry } from "../../base/memo";
import { keepsControl, mayBlock } from "../../ir/control-flow";
import { type Expression, isTimeout } from "../../ir/expression";
import type { ProcessInstance, System } from "../../ir/instance";
import { oneOf } from "../../ir/intervals";
import type { Action, Model, Transition } from "../../ir/model";
import { overridingAt } from "../../ir/offers";
import { actionExpressions, someExpression, typesRunBy } from "../../ir/traverse";
import { type Access, conflictKey, only, unconditional } from "./access";
import { TRUE } from "./conditions";
import { Footprint } from "./footprint";
import type { ProcessGraph } from "./process-graph";
import { RemoteVisibility } from "./remote-references";

/** What a `run` touches, which is the same whoever makes it. */
export class Starts {
  private readonly known = new Map<number, readonly Access[]>();

  /** @param isAnonymous See the function of that name. */
  constructor(
    private readonly model: Model,
    readonly isAnonymous: boolean,
    private readonly processes: () => readonly Effects[],
  ) {}

  of(processType: number): readonly Access[] {
    return entry(this.known, processType, () => {
      const descendants = new Set([processType]);
      for (const type of descendants)
        for (const child of typesRunBy(this.model.processTypes[type])) descendants.add(child);
      const plain = { elements: only(0), write: false, when: TRUE };
      const start: Access = { ...plain, space: "starts", elements: oneOf([...descendants]) };
      if (!this.isAnonymous)
        return [start, { ...plain, space: "births", write: true }, { ...plain, space: "everything" }];
      // An anonymous process takes no pid that matters, so its start touches only what it reads and waits for.
      const children = this.processes().filter(({ process }) => process.processType === processType);
      const accesses = children.flatMap((child) => [...child.atBirth(), ...child.ofArrival(child.process.type.start)]);
      const keyOf = (access: Access): string =>
        `${typeof access.space === "string" ? access.space : access.space.id} ${conflictKey(access)}`;
      return [start, ...new Map(accesses.map(unconditional).map((access) => [keyOf(access), access])).values()];
    });
  }
}

/** What the steps of one process touch. */
export class Effects {
  readonly process: ProcessInstance;
  private readonly visibility: RemoteVisibility;
  private readonly arrivals = new Map<number, readonly Access[]>();

  /** @param mayStrand Tells the sends that can fail, if it matters where a run stops at a failure. */
  constructor(
    private readonly system: System,
    readonly graph: ProcessGraph,
    remoteReferences: readonly Expression[],
    private readonly fair: boolean,
    private readonly mayStrand: (send: Action) => boolean,
    private readonly starts: Starts,
  ) {
    this.process = graph.process;
    this.visibility = new RemoteVisibility(graph.process, remoteReferences);
  }

  /** The accesses that decide whether a step is executable and what it does, or that it makes. */
  ofStep(source: number, transition: Transition, blockingShows: boolean): Access[] {
    const { type, channels } = this.process;
    const { action } = transition;
    const footprint = this.footprint();
    if (type.provided) footprint.truth(type.provided, undefined);
    footprint.action(action, blockingShows);
    if (action.kind === "run") for (const access of this.starts.of(action.processType)) footprint.accesses.push(access);
    if (action.kind === "exit" && !this.starts.isAnonymous) {
      // Only the highest pid can be removed, so two removals never compete.
      footprint.touch("deaths", true, { stored: only(0) });
      footprint.touch("births", false);
      footprint.replaceChannels(channels);
    }
    if (this.visibility.isVisible(source, transition)) footprint.touch("everything", false);
    return footprint.accesses;
  }

  /** Coming to a location, the process starts to wait for each rendezvous there. */
  ofArrival(location: number): readonly Access[] {
    return entry(this.arrivals, location, () => {
      const footprint = this.footprint();
      for (const { action } of this.graph.stepsAt(location))
        if (action.kind === "receive") footprint.await(action.channel);
      return footprint.accesses;
    });
  }

  /** All that the process can do from a location in one step, as it concerns the ample sets of others. */
  at(source: number): Access[] {
    const { type } = this.process;
    const location = type.locations[source];
    const isHeld = this.graph.isHeld(source) && !this.isDelayableSend(source);
    const shows = this.fair || type.deterministic || location.insideDStep || isHeld;
    const overriders = overridingAt(location);
    return location.levels.flat().flatMap((step) => this.ofStep(source, step, shows || overriders.has(step)));
  }

  atBirth(): Access[] {
    const footprint = this.footprint();
    for (const { values } of this.process.type.locals.initializers) for (const value of values) footprint.value(value);
    if (!this.starts.isAnonymous) footprint.replaceChannels(this.process.channels);
    return footprint.accesses;
  }

  /** What decides the value of `enabled` for this process, besides its own steps. None if nobody asks. */
  ofEnabledness(): Access[] {
    if (!this.visibility.asksIfEnabled) return [];
    const { provided, locations } = this.process.type;
    const footprint = this.footprint();
    if (provided) footprint.truth(provided, undefined);
    const blocking = [...this.graph.steps.keys()].map((at) => locations[at]).filter(mayBlock);
    for (const { action } of blocking.flatMap(({ levels }) => levels.flat())) {
      if (action.kind === "guard") footprint.truth(action.condition, undefined);
      else for (const expression of actionExpressions(action)) footprint.value(expression);
      footprint.replaceChannels(this.graph.channelsOf(action));
      if (action.kind === "run" || action.kind === "exit") footprint.value({ kind: "system", value: "processCount" });
    }
    return footprint.accesses;
  }

  /**
   * The rendezvous in `atomic { private step; c!v }`. Stopping in the middle because no receiver waits shows nothing,
   * as the private step can as well be put off until the send happens or nothing else can. Not so if the rendezvous
   * can fail and the process has other options: it would take those, where the run might have stopped in the middle.
   */
  private isDelayableSend(location: number): boolean {
    const { graph } = this;
    const { type } = this.process;

    const [{ action }, ...others] = type.locations[location].levels.flat();
    if (others.length > 0 || action.kind !== "send" || !graph.mustMeet(action)) return false;
    return graph.arrivals[location].every(({ source, transition }) => {
      if (!keepsControl(type, transition)) return true;
      const { levels } = type.locations[source];
      const step = transition.action;
      const isPlain = step.kind === "assign" || (step.kind === "guard" && !transition.isElse);
      if (!isPlain || type.provided || levels.length > 1 || transition.dStepEntry !== undefined) return false;
      return (
        !graph.isHeld(source) &&
        !someExpression(step.kind === "guard" ? step.condition : step.value, isTimeout) &&
        this.ofStep(source, transition, true).length === 0 &&
        !levels[0].some(({ action: option }) => option.kind === "receive" && graph.mayMeet(option)) &&
        (levels[0].length === 1 || !this.mayStrand(action))
      );
    });
  }

  private footprint(): Footprint {
    return new Footprint(this.system, this.graph.analysis, this.graph.valuesOf);
  }
}
