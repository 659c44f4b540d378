import { keepsControl, mayBlock } from "../../ir/control-flow";
import type { Expression } from "../../ir/expression";
import { mayFailGiven } from "../../ir/inputs";
import { isRendezvous, type System } from "../../ir/instance";
import type { Action, Transition } from "../../ir/model";
import { actionExpressions, actionTargets } from "../../ir/traverse";
import type { ValueAnalysis } from "../../ir/value-analysis";
import type { ProcessGraph } from "./process-graph";

/** Knows, under the guessed bounds, which rendezvous can end in a run-time error. When in doubt, one can. */
export class RendezvousFailures {
  /** The numbers of the channels on which a receiver can fail before it gives up control. */
  private unsafe: Set<number> | undefined;

  constructor(
    private readonly system: System,
    private readonly graphs: readonly ProcessGraph[],
  ) {}

  /** For a rendezvous send, this includes all that its receivers do in the same step. */
  mayFail(graph: ProcessGraph, action: Action): boolean {
    const targets = actionTargets(action).map((reference): Expression => ({ kind: "read", reference }));
    if ([...actionExpressions(action), ...targets].some((value) => this.valueMayFail(graph.analysis, value)))
      return true;
    if (action.kind !== "send" && action.kind !== "receive") return action.kind === "run";
    if (!this.alwaysExists(graph.analysis, action.channel)) return true;
    const arity = action.kind === "send" ? action.values.length : action.fields.length;
    const channels = graph.channelsOf(action);
    if (channels.some(({ fields }) => fields.length !== arity)) return true;
    return action.kind === "send"
      ? channels.some(({ number }) => this.unsafeChannels().has(number))
      : action.peek && graph.mayMeet(action);
  }

  /** A least fixpoint, since a receiver can pass control on by a send of its own. */
  private unsafeChannels(): Set<number> {
    if (this.unsafe) return this.unsafe;
    this.unsafe = new Set();
    for (let known = -1; known < this.unsafe.size; ) {
      known = this.unsafe.size;
      for (const graph of this.graphs) this.noteReceivers(graph, this.unsafe);
    }
    return this.unsafe;
  }

  private noteReceivers(graph: ProcessGraph, unsafe: Set<number>): void {
    const { type } = graph.process;
    const isGuarded = type.deterministic || (type.provided && this.valueMayFail(graph.analysis, type.provided));
    const doomed = this.failingSequences(graph);
    for (const step of type.transitions) {
      const { action, target } = step;
      if (action.kind !== "receive" || !graph.mayMeet(action)) continue;
      if (isGuarded || this.mayFail(graph, action) || (keepsControl(type, step) && doomed.has(target)))
        for (const { number } of graph.channelsOf(action)) unsafe.add(number);
    }
  }

  /** The locations from which the process can come to an error without losing control. */
  private failingSequences(graph: ProcessGraph): Set<number> {
    const { type } = graph.process;
    const mayFailAt = (at: number): boolean => {
      const location = type.locations[at];
      const stepMayFail = ({ action, dStepEntry }: Transition): boolean =>
        this.mayFail(graph, action) ||
        (action.kind === "send" && graph.mayMeet(action) && (location.insideDStep || dStepEntry !== undefined));
      return (location.insideDStep && mayBlock(location)) || location.levels.flat().some(stepMayFail);
    };
    const arrivals = type.locations.map((): number[] => []);
    // Not `graph.arrivals`: a rendezvous is also tried once `timeout` is true.
    for (const [source, { levels }] of type.locations.entries())
      for (const step of levels.flat()) if (keepsControl(type, step)) arrivals[step.target].push(source);
    const found = new Set([...arrivals.keys()].filter((at) => arrivals[at].length > 0 && mayFailAt(at)));
    for (const at of found) for (const source of arrivals[at]) found.add(source);
    return found;
  }

  private valueMayFail(analysis: ValueAnalysis, expression: Expression): boolean {
    const namesChannel = (channel: Expression, isBuffered: boolean): boolean =>
      this.alwaysExists(analysis, channel) && !(isBuffered && analysis.channels(channel).some(isRendezvous));
    return mayFailGiven({ valuesOf: (part) => analysis.of(part), namesChannel }, expression);
  }

  private alwaysExists(analysis: ValueAnalysis, channel: Expression): boolean {
    const { min, max } = analysis.of(channel);
    return min >= 1 && max <= this.system.globals.channels.length;
  }
}
