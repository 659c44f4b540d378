import { checkpoint } from "../base/limits";
import { entry } from "../base/memo";
import { concatenation, type Sequence } from "../base/sequence";
import { VectorSet } from "../base/vector-set";
import { sameWords } from "../base/words";
import { FUEL } from "../machine/deferred-steps";
import { type Machine, NO_MOVER } from "../machine/machine";
import { findMover } from "../machine/queries";
import type { Path } from "../machine/search";
import type { CommandOf, SourceStep } from "../system/command";
import { Interpreter } from "../system/interpreter";
import type { TransitionSystem } from "../system/system";
import type { SparseState } from "../system/valuation";
import type { StateCodec } from "./layout/codec";
import type { Choice, Run } from "./stepper/types";

type Resumption = CommandOf<"resume" | "merge">;

/** What a route is to end with. */
interface Goal {
  /** Only this process's turn is tried. */
  readonly mover?: number;
  /** Given the state after the system's step, or after the claim's if `throughClaim`. */
  readonly atEnd?: (state: SparseState, mover: number) => boolean;
  readonly throughClaim?: boolean;
  /** Given the number of the statement that fails. */
  readonly atFault?: (choice: number) => boolean;
  /** Leaves out the steps that a reduction merges. */
  readonly unmerged?: boolean;
}

/** A stretch of statements from a state that was set aside, or from the stored one at -1, to another. */
interface Edge {
  readonly from: number;
  readonly to: number;
  readonly stretch: number;
}

/** A cycle is shown a statement at a time if it passes no more states than this, and otherwise in stretches. */
const MAX_FINE_STATES = 20_000;

/**
 * Finds the source statements behind the steps of a machine, each of which can be millions. It follows a step in
 * stretches, breadth-first, and keeps each different stretch once.
 */
export class StepFinder extends Interpreter {
  /** The state in which the latest route ended. */
  reached: SparseState = new Int32Array();
  private readonly choices: Choice[] = [];
  private readonly numbers = new Map<SourceStep, Map<SourceStep | undefined, number>>();
  private readonly stretches = new VectorSet();
  private readonly deferred = new VectorSet();
  private readonly entries = new Map<Resumption, number>();
  private readonly resumptions: { command: Resumption; inClaim: boolean }[] = [];
  private edges: Edge[] = [];
  /** For each deferred state, the edge by which it was first reached, and whose turn it is in. */
  private arrivals: (Edge & { readonly mover: number })[] = [];
  private trail: number[] = [];
  private goal: Goal = {};
  private best: number[] | undefined;
  private current = -1;
  private fuel = 0;
  private mover = NO_MOVER;
  private actor: SourceStep | undefined;
  private partner: SourceStep | undefined;
  private isTaken = false;
  private inClaim = false;

  constructor(private readonly system: TransitionSystem) {
    super(system.variables);
  }

  /** The stretches of a short way from the state, through no other stored one, to the goal. */
  route(from: SparseState, goal: Goal, fuel = FUEL, maxStates = Infinity): number[] | undefined {
    this.deferred.clear();
    [this.edges, this.arrivals, this.goal, this.best, this.current] = [[], [], goal, undefined, -1];
    this.state.load(from);
    this.fuel = fuel;
    this.run(this.system.next);
    while (!this.best && ++this.current < Math.min(this.deferred.size, maxStates)) {
      const { command, inClaim } = this.resumptions[this.deferred.tagAt(this.current)];
      this.state.overwrite(this.deferred.at(this.current));
      [this.fuel, this.inClaim, this.mover] = [fuel, inClaim, this.arrivals[this.current].mover];
      this.goOn(command);
      this.state.undo(0);
      this.inClaim = false;
    }
    return this.best && [...this.stretchesTo(this.current), this.stretches.add(Int32Array.from(this.best))];
  }

  /** The processes that have a step which is no run-time error. One that goes on for long is taken to have. */
  enabledIn(state: SparseState): Set<number> {
    const movers = new Set<number>();
    const atEnd = (_: SparseState, mover: number): boolean => movers.add(mover).size < 0;
    this.route(state, { atEnd, unmerged: true }, FUEL, 0);
    for (const { mover } of this.arrivals) movers.add(mover);
    return movers;
  }

  /** A way into a cycle inside the atomic sequences that start in the state, and round it. */
  endlessLoop(from: SparseState): { prefix: number[]; cycle: number[] } {
    for (const [fuel, maxStates] of [
      [0, MAX_FINE_STATES],
      [FUEL, Infinity],
    ]) {
      this.route(from, { unmerged: true }, fuel, maxStates);
      const cycle = findCycle(this.edges, this.deferred.size);
      if (cycle) return { prefix: this.stretchesTo(cycle[0].from), cycle: cycle.map(({ stretch }) => stretch) };
    }
    throw new Error("no atomic sequence from this state is endless");
  }

  lengthOf(stretches: readonly number[]): number {
    return stretches.reduce((sum, stretch) => sum + this.stretches.at(stretch).length, 0);
  }

  choicesOf(stretches: readonly number[]): Sequence<Choice> {
    const lists = new Map<number, Choice[]>();
    const listOf = (stretch: number): Choice[] =>
      entry(lists, stretch, () => Array.from(this.stretches.at(stretch), (number) => this.choices[number]));
    return concatenation(stretches.map(listOf));
  }

  private stretchesTo(state: number): number[] {
    const stretches: number[] = [];
    for (let at = state; at >= 0; at = this.arrivals[at].from) stretches.push(this.arrivals[at].stretch);
    return stretches.reverse();
  }

  protected override enter(command: CommandOf<"step" | "turn">): boolean {
    if (command.kind === "turn") {
      this.mover = command.process;
      return (this.goal.mover ?? command.process) === command.process && this.run(command.next);
    }
    const { actor, partner, isTaken } = this;
    if (!command.joins) this.actor = command.source;
    this.partner = command.joins ? command.source : undefined;
    this.isTaken = false;
    const isExecutable = this.run(command.next);
    [this.actor, this.partner, this.isTaken] = [actor, partner, isTaken];
    return isExecutable;
  }

  protected override take(command: CommandOf<"take">): void {
    const { length } = this.trail;
    if (!this.inClaim) this.trail.push(this.choiceNumber());
    this.isTaken = true;
    this.perform(command);
    this.isTaken = false;
    this.trail.length = length;
  }

  protected end(): void {
    const { claim } = this.system;
    const { atEnd, throughClaim } = this.goal;
    if (!atEnd || (this.best && this.best.length <= this.trail.length)) return;
    if (claim && throughClaim && !this.inClaim && !this.observe(claim.ended)) {
      this.inClaim = true;
      this.run(claim.step);
      this.inClaim = false;
    } else if (atEnd(this.state.view(false), this.mover)) {
      this.best = [...this.trail];
      this.reached = this.state.copy(false);
    }
  }

  protected fault(): void {
    if (!this.goal.atFault) return;
    const trail = this.isTaken ? [...this.trail] : [...this.trail, this.choiceNumber()];
    if (!this.goal.atFault(trail[trail.length - 1])) return;
    if (!this.best || trail.length < this.best.length) this.best = trail;
  }

  /** A search may have ended its step at any merge, or gone on. */
  protected resume(command: Resumption): void {
    if (command.kind === "merge") this.run(command.otherwise);
    if (command.kind === "merge" && this.goal.unmerged) return;
    if (this.best && this.best.length <= this.trail.length) return;
    if ((command.kind === "resume" && command.procedure.isBrief) || --this.fuel >= 0) {
      this.goOn(command);
      return;
    }
    const number = entry(this.entries, command, () => this.resumptions.push({ command, inClaim: this.inClaim }) - 1);
    const to = this.deferred.add(this.state.view(true), number);
    const edge = {
      from: this.current,
      to,
      stretch: this.stretches.add(Int32Array.from(this.trail)),
      mover: this.mover,
    };
    if (this.goal.unmerged) this.edges.push(edge);
    if (to === this.arrivals.length) this.arrivals.push(edge);
  }

  private goOn({ kind, procedure, otherwise }: Resumption): void {
    if (!this.run(procedure.body()) && kind === "resume") this.run(otherwise);
  }

  private choiceNumber(): number {
    const { actor, partner } = this;
    if (!actor) throw new Error("a command names no statement");
    const byPartner = entry(this.numbers, actor, () => new Map<SourceStep | undefined, number>());
    return entry(byPartner, partner, () => this.choices.push(partner ? { ...actor, partner } : actor) - 1);
  }
}

/** The edges of some cycle, by depth-first search. */
function findCycle(edges: readonly Edge[], states: number): Edge[] | undefined {
  const leaving = Array.from({ length: states + 1 }, (): Edge[] => []);
  for (const edge of edges.toReversed()) leaving[edge.from + 1].push(edge);
  const depths = new Map<number, number | "done">();
  const path: Edge[] = [];
  for (let at = -1; ; at = path.at(-1)?.to ?? -1) {
    const edge = leaving[at + 1].pop();
    const depth = edge && depths.get(edge.to);
    if (!edge) {
      depths.set(at, "done");
      if (!path.pop()) return undefined;
    } else if (depth === undefined) depths.set(edge.to, path.push(edge));
    else if (depth !== "done") return [...path.slice(depth), edge];
  }
}

/** Turns a machine's paths into runs of source statements. */
export class Explainer {
  private readonly finder: StepFinder;

  constructor(
    private readonly system: TransitionSystem,
    protected readonly codec: StateCodec,
    readonly machine: Machine,
  ) {
    // The search may have ended in the middle of a turn.
    machine.start();
    this.finder = new StepFinder(system);
  }

  /** A path that a search has found, as one of `machine`. */
  concrete(path: Path): Path {
    return path;
  }

  /** With `toFailure`, the run goes on from the path's last state to a statement that fails, or to that one of `faultsIn`. */
  run({ states, cycleStart, movers }: Path, toFailure: boolean | number = false): Run {
    const { finder, codec, machine } = this;
    const stretches: number[] = [];
    const append = (more: readonly number[]): void => {
      for (const stretch of more) stretches.push(stretch);
    };
    const finished = (cycleStretch?: number): Run => ({
      choices: finder.choicesOf(stretches),
      cycleStart: cycleStretch === undefined ? undefined : finder.lengthOf(stretches.slice(0, cycleStretch)),
    });
    if (states.length === 0) return finished();
    let from = states.at(0);
    let state = codec.decode(from);
    let cycleStretch: number | undefined;
    for (let index = 0; index + 1 < states.length; index++) {
      checkpoint(10);
      if (index === cycleStart) cycleStretch = stretches.length;
      const to = states.at(index + 1);
      if (codec.valueIn(to, this.system.diverged) !== 0) {
        const { prefix, cycle } = finder.endlessLoop(state);
        append([...prefix, ...cycle]);
        return finished(stretches.length - cycle.length);
      }
      // The machine finds the mover far sooner than trying each process here would.
      const mover = movers?.[index] ?? findMover(machine, from, to);
      const route =
        mover === NO_MOVER
          ? undefined
          : finder.route(state, { mover, throughClaim: true, atEnd: (end) => codec.isStoredAs(end, to) });
      if (!route) {
        const hasStopped = mover === NO_MOVER || sameWords(from, 0, to, 0, machine.code.words);
        if (!hasStopped) throw new Error(`no step leads from state ${index} of the path to the next`);
        return finished(cycleStart === undefined ? undefined : stretches.length);
      }
      append(route);
      [from, state] = [to, finder.reached];
    }
    if (toFailure !== false) {
      const route = finder.route(state, { atFault: (choice) => toFailure === true || toFailure === choice });
      if (!route) throw new Error("no step from the path's last state fails");
      append(route);
    }
    return finished(cycleStretch);
  }

  /** Numbers for the statements at which steps from a stored state fail. */
  faultsIn(state: Int32Array): number[] {
    const faults = new Set<number>();
    this.finder.route(this.codec.decode(state), { atFault: (choice) => faults.add(choice).size < 0 });
    return [...faults];
  }

  /** The pids that have a step from a stored state. */
  readonly enabledIn = (state: Int32Array): Set<number> => this.finder.enabledIn(this.codec.decode(state));
}
