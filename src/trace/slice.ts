import { entry } from "../base/memo";
import type { Actor, Move, Snapshot } from "../compile/stepper/types";
import type { Model } from "../ir/model";
import { actionTargets } from "../ir/traverse";
import { Inspector } from "./inspect";
import type { Draft } from "./messages";
import type { Names } from "./names";
import type { Explanation, TraceStep } from "./trace";

/** With fewer passes than this, folding a loop would save nothing. */
const MIN_FOLDED_PASSES = 4;

interface Node {
  readonly step: Draft<TraceStep>;
  /** The steps that wrote what it reads. */
  readonly sources: Node[];
  /** The latest steps that decided whether its processes get here. */
  readonly controls: Node[];
  readonly isMessage: boolean;
  readonly receiver: number | undefined;
  /** An option that tests nothing and changes nothing, such as the `skip` that loses a message. */
  readonly isBareChoice: boolean;
  isNeeded: boolean;
  /** The index of the last needed step that reads what it wrote. */
  lastUse: number;
}

/**
 * Gives steps their `role`, by slicing the run backward from its violation (Korel and Laski, "Dynamic program
 * slicing", 1988). A step depends on the last writers of what it reads, a channel being one variable, and on the earlier
 * steps of its process that could have blocked or gone another way.
 */
export class Slicer {
  private readonly nodes: Node[] = [];
  /** By name, with the pid in front for a local. */
  private readonly writers = new Map<string, Node>();
  private readonly controls = new Map<number, Node>();

  constructor(
    private readonly model: Model,
    private readonly names: Names,
  ) {}

  add(step: Draft<TraceStep>, move: Move, before: Snapshot): void {
    if (step.skipped) this.passGap();
    const actors = move.partner ? [move, move.partner] : [move];
    const { action, isElse } = move.transition;
    const options = (actor: Actor): number => offeredTo(actor, before).length;
    const testsNothing = action.kind === "guard" && action.condition.kind === "constant" && !isElse;
    const read = actors.flatMap((actor) => this.namesReadBy(actor, before).map((name) => this.writer(name, actor.pid)));
    // A timeout depends on where everybody is.
    const pids = /\btimeout\b/.test(step.text) ? [...this.controls.keys()] : actors.map(({ pid }) => pid);
    const node: Node = {
      step,
      sources: read.filter((source) => source !== undefined),
      controls: pids.flatMap((pid) => this.controls.get(pid) ?? []),
      isMessage: action.kind === "send" || action.kind === "receive",
      receiver: action.kind === "receive" ? move.pid : move.partner?.pid,
      isBareChoice: testsNothing && options(move) > 1 && !/^(break|goto)\b/.test(step.text),
      isNeeded: false,
      lastUse: -1,
    };
    this.nodes.push(node);
    for (const { kind, name, pid } of step.changes)
      this.writers.set(kind === "variable" && pid !== undefined ? `${pid} ${name}` : name, node);
    // Storing the same value again ends a local's history. For a global, the step that changed it tells more.
    for (const { pid, transition } of actors) {
      const targets = actionTargets(transition.action);
      for (const reference of targets.filter(({ variable }) => variable.scope === "local")) {
        const target = new Inspector(this.model, this.names, before, pid).read({ kind: "read", reference });
        this.writers.set(`${pid} ${target?.name}`, node);
      }
    }
    if (step.starts || step.exit) this.writers.set("_nr_pr", node);
    if (step.starts) this.controls.set(step.starts.pid, node);
    for (const actor of actors)
      if (node.isMessage || action.kind === "guard" || options(actor) > 1) this.controls.set(actor.pid, node);
  }

  /** Without an explanation nothing is violated, and every step counts. */
  finish({ summary, values, waiting }: Explanation, cycleStart: number | null): void {
    const { nodes } = this;
    const named = [
      ...values.map(({ name }) => this.writer(name, nodes.at(-1)?.step.pid)),
      ...waiting.flatMap((wait) => wait.values.map(({ name }) => this.writer(name, wait.pid))),
    ];
    for (const node of named) if (node) node.lastUse = Infinity;
    for (const node of [nodes.at(-1), ...named, ...waiting.map(({ pid }) => this.controls.get(pid))])
      if (node) node.isNeeded = true;
    const nextReceives = new Map<number, number>();
    for (const node of nodes.toReversed()) {
      const { step } = node;
      const isShown = step.failure !== undefined || step.changes.some(({ kind }) => kind === "atom");
      node.isNeeded ||= summary === "" || isShown || step.index >= (cycleStart ?? Infinity);
      if (node.isNeeded) {
        for (const cause of [...node.sources, ...node.controls]) cause.isNeeded = true;
        for (const source of node.sources) source.lastUse = Math.max(source.lastUse, step.index);
        if (node.isBareChoice || node.lastUse > (nextReceives.get(step.pid) ?? Infinity)) step.role = "cause";
      } else step.role = "unrelated";
      if (node.receiver !== undefined) nextReceives.set(node.receiver, step.index);
    }
    for (const stretch of this.solitaryStretches(cycleStart)) foldLoops(stretch);
  }

  /** What is left out may depend on anything before it. */
  private passGap(): void {
    for (const node of this.nodes) node.isNeeded = true;
    this.writers.clear();
  }

  private writer(name: string, pid: number | undefined): Node | undefined {
    return this.writers.get(`${pid} ${name}`) ?? this.writers.get(name);
  }

  /** An `else` reads what the other options do. */
  private namesReadBy(actor: Actor, before: Snapshot): string[] {
    const transitions = actor.transition.isElse ? offeredTo(actor, before) : [actor.transition];
    const inspector = new Inspector(this.model, this.names, before, actor.pid);
    inspector.valuesOf(actor.type.provided ? [actor.type.provided] : []);
    return inspector.valuesOfActions(transitions.map(({ action }) => action)).map(({ name }) => name);
  }

  /** The steps of one process between two at which it meets another, or at which the views draw a line. */
  private solitaryStretches(cycleStart: number | null): Draft<TraceStep>[][] {
    const ended: Draft<TraceStep>[][] = [];
    const open = new Map<number, Draft<TraceStep>[]>();
    const end = (pid: number): void => {
      ended.push(open.get(pid) ?? []);
      open.delete(pid);
    };
    for (const { step, sources, isMessage } of this.nodes) {
      if (step.skipped || step.index === cycleStart) for (const pid of [...open.keys()]) end(pid);
      const foreign = sources.map((source) => source.step.pid).filter((pid) => pid !== step.pid);
      const isSeen = isMessage || step.starts || step.failure || step.changes.some(({ kind }) => kind === "atom");
      // What a process was started with is as good as its own.
      const meets = sources.some((source) => source.step.pid !== step.pid && source.step.starts?.pid !== step.pid);
      if (isSeen || meets) for (const pid of [step.pid, step.partner?.pid ?? step.pid, ...foreign]) end(pid);
      else entry(open, step.pid, () => []).push(step);
    }
    return [...ended, ...open.values()];
  }
}

function offeredTo({ pid, type }: Actor, state: Snapshot): Actor["transition"][] {
  return type.locations[state.processes[pid].location].levels.flat();
}

/** A statement that is taken often keeps only its first and its last turn. */
function foldLoops(steps: readonly Draft<TraceStep>[]): void {
  const keyOf = ({ file, line, text }: TraceStep): string => `${line} ${file} ${text}`;
  const places = new Map<string, number[]>();
  for (const [place, step] of steps.entries()) entry(places, keyOf(step), () => []).push(place);
  for (const occurrences of places.values()) {
    if (occurrences.length < MIN_FOLDED_PASSES) continue;
    for (const place of occurrences.slice(1, -1)) steps[place].role = "repeated";
  }
}
