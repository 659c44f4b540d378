import { entry } from "../base/memo";
import { VectorSet } from "../base/vector-set";
import { sameWords } from "../base/words";
import { DeferredSteps, FUEL } from "../machine/deferred-steps";
import {
  BATCH_LIMIT,
  ClaimClass,
  type Machine,
  type MachineCode,
  NO_MOVER,
  Outgrown,
  Status,
} from "../machine/machine";
import type { CommandOf, UpdateOf } from "../system/command";
import { Interpreter } from "../system/interpreter";
import { Ample, type TransitionSystem } from "../system/system";
import type { Fault } from "../system/term";
import type { SparseState } from "../system/valuation";
import type { StateVariable } from "../system/variable";
import type { WriteObserver } from "./bounds/learner";
import type { StateCodec } from "./layout/codec";

export interface InterpreterOptions extends Pick<MachineCode, "marks" | "maxFanOut" | "maxLoopBytes"> {
  readonly fair: boolean;
  readonly observer?: WriteObserver;
  /** Beyond this many writes, or bytes of states, it throws `Outgrown`, for generated code to take over. */
  readonly maxWrites: number;
  readonly maxBytes: number;
}

/** The fuel of the system or of the claim, and the steps that have outlasted it. */
interface Recursion {
  fuel: number;
  readonly deferred: DeferredSteps;
}

type Resumption = CommandOf<"resume" | "merge">;

const EMPTY: SparseState = new Int32Array();

/**
 * A machine that needs no layout and no code, and so starts at once. It keeps each state that it meets, and a search
 * sees only the state's number. It works in one thread.
 */
export class InterpretedMachine extends Interpreter implements Machine, StateCodec {
  readonly code: MachineCode;
  readonly successors: Int32Array;
  readonly movers: Uint8Array;
  readonly batchLimit = BATCH_LIMIT;
  readonly status = new Int32Array(1);
  readonly enabled: Int32Array;
  private readonly states = new VectorSet();
  private readonly probes: Int32Array;
  private readonly ofSystem: Recursion;
  private readonly ofClaim: Recursion;
  private recursion: Recursion;
  private readonly entries = new Map<Resumption, number>();
  private readonly resumptions: Resumption[] = [];
  private merging: "no" | "yes" | "cut short" = "no";
  private next = 0;
  /** The system's successors, each of which the claim may turn into any number. */
  private emitted = 0;
  private flags = 0;
  private mover = NO_MOVER;
  private hasDiverged = false;
  private writes = 0;

  constructor(
    private readonly system: TransitionSystem,
    private options: InterpreterOptions,
  ) {
    super(system.variables);
    const { marks, maxFanOut, maxLoopBytes, fair } = options;
    const enabledWords = fair ? Math.ceil(NO_MOVER / 32) : 0;
    const probeCount = system.labels.length;
    this.code = {
      source: "",
      words: 1,
      workWords: 1,
      valueStarts: Int32Array.of(1),
      maxFanOut,
      maxLoopBytes,
      enabledWords,
      probeCount,
      assumptions: system.assumptions,
      marks,
    };
    this.successors = new Int32Array(BATCH_LIMIT + maxFanOut);
    this.movers = new Uint8Array(BATCH_LIMIT + maxFanOut);
    this.enabled = new Int32Array(enabledWords);
    this.probes = new Int32Array(probeCount);
    this.ofSystem = { fuel: 0, deferred: new DeferredSteps(maxLoopBytes) };
    this.ofClaim = { fuel: 0, deferred: new DeferredSteps(maxLoopBytes) };
    this.recursion = this.ofSystem;
  }

  get bytes(): number {
    return this.states.bytes;
  }

  /** Lets it work on without limit, as explaining what it has found may need. */
  release(): void {
    this.options = { ...this.options, maxWrites: Infinity, maxBytes: Infinity };
  }

  readonly start = (): number => {
    this.reset();
    this.ofSystem.deferred.clear();
    this.ofClaim.deferred.clear();
    this.recursion = this.ofSystem;
    this.merging = "no";
    this.begin(EMPTY, 0);
    this.run({ kind: "turn", process: NO_MOVER, next: this.system.initial });
    return this.finish(0);
  };

  readonly expand = (states: Int32Array, offset: number, first: number): number =>
    this.expansion(states[offset], first, true);

  readonly expandFully = (states: Int32Array, offset: number, first: number): number =>
    this.expansion(states[offset], first, false);

  readonly classify = (states: Int32Array, offset: number): number => {
    const { claim } = this.system;
    if (!claim) return 0;
    const location = this.valueAt(states[offset], claim.location);
    return (
      (claim.isAccepting(location) ? ClaimClass.Accepting : 0) | (claim.mayCycle(location) ? ClaimClass.MayCycle : 0)
    );
  };

  readonly probe = (states: Int32Array, offset: number): Int32Array => {
    this.state.load(this.states.at(states[offset]));
    const values = this.system.labels.map((label) => this.observe(label));
    this.probes.set(values.map((value) => value ?? 0));
    this.status[0] = values.includes(undefined) ? Status.RunTimeError : 0;
    return this.probes;
  };

  decode(stored: Int32Array): SparseState {
    return this.states.at(stored[0]);
  }

  valueIn(stored: Int32Array, variable: StateVariable): number {
    return this.valueAt(stored[0], variable);
  }

  isStoredAs(state: SparseState, stored: Int32Array): boolean {
    const other = this.decode(stored);
    return state.length === other.length && sameWords(state, 0, other, 0, state.length);
  }

  private valueAt(id: number, { firstSlot }: StateVariable): number {
    const state = this.states.at(id);
    for (let at = 0; at < state.length && state[at] <= firstSlot; at += 2)
      if (state[at] === firstSlot) return state[at + 1];
    return 0;
  }

  private begin(state: SparseState, first: number): void {
    this.state.load(state);
    this.next = first;
    this.flags = this.emitted = 0;
    this.hasDiverged = false;
    if (this.options.fair) this.enabled.fill(0);
  }

  private finish(flags: number): number {
    this.status[0] = this.flags | flags;
    return this.next;
  }

  private expansion(id: number, first: number, isReduced: boolean): number {
    const { invariants, claim, diverged, ampleSets, next, validEnd } = this.system;
    this.begin(this.states.at(id), first);
    for (let index = 0; index < invariants.length; index++) {
      if (!this.observe(invariants[index])) this.flags |= Status.FirstInvariant << index;
    }
    if (claim && this.observe(claim.ended)) return this.finish(Status.ClaimEnded);
    if (this.state.get(diverged.firstSlot) !== 0) return this.stutter();
    for (const { applies, turn } of isReduced ? ampleSets() : []) {
      const ample = this.observe(applies);
      if (ample === Ample.No) continue;
      this.run(turn);
      // A loop that never ends stops everybody, so it is not independent of anybody.
      if (this.emitted > 0 && !this.hasDiverged)
        return this.finish(Status.Reduced | (ample === Ample.WithProviso ? Status.NeedsProviso : 0));
      this.next = first;
      this.emitted = 0;
      this.hasDiverged = false;
    }
    if (!this.run(next) && !this.observe(validEnd)) this.flags |= Status.Deadlocked;
    return claim?.stutters && this.emitted === 0 ? this.stutter() : this.finish(0);
  }

  private stutter(): number {
    this.mover = NO_MOVER;
    this.end();
    return this.finish(0);
  }

  protected override enter(command: CommandOf<"step" | "turn">): boolean {
    if (command.kind === "step") return this.run(command.next);
    const { emitted, state, ofSystem } = this;
    const { process } = command;
    this.mover = process;
    ofSystem.fuel = FUEL;
    const isExecutable = this.run(command.next);
    if (ofSystem.fuel < 0 && this.drain()) {
      const { top } = state;
      this.hasDiverged = true;
      this.store(this.system.diverged, 0, 1);
      this.end();
      state.undo(top);
    }
    if (this.options.fair && this.emitted > emitted) this.enabled[process >> 5] |= 1 << process;
    return isExecutable;
  }

  protected end(): void {
    const { claim } = this.system;
    if (this.recursion === this.ofSystem) this.emitted++;
    if (!claim || this.recursion === this.ofClaim || this.observe(claim.ended)) {
      this.append();
      return;
    }
    this.recursion = this.ofClaim;
    this.ofClaim.fuel = FUEL;
    this.run(claim.step);
    if (this.ofClaim.fuel < 0 && this.drain()) this.flags |= Status.ClaimDiverged;
    this.recursion = this.ofSystem;
  }

  protected resume(command: Resumption): void {
    const { recursion } = this;
    if (command.kind === "merge") this.merge(command);
    else if (command.procedure.isBrief || --recursion.fuel >= 0) this.goOn(command);
    else if (recursion === this.ofSystem && this.merging !== "no") this.merging = "cut short";
    else
      recursion.deferred.defer(
        this.state.view(true),
        entry(this.entries, command, () => this.resumptions.push(command) - 1),
      );
  }

  protected fault({ kind }: Fault): void {
    this.flags |= kind === "run-time error" ? Status.Failed | Status.RunTimeError : Status.Failed;
  }

  protected override note(update: UpdateOf<"mark" | "show">): void {
    if (update.kind === "mark") this.code.marks[this.observe(update.event) ?? 0] = 1;
  }

  protected override store(variable: StateVariable, element: number, value: number): void {
    if (++this.writes > this.options.maxWrites) throw new Outgrown({ kind: "interpreter" });
    this.options.observer?.observe(variable, value);
    super.store(variable, element, value);
  }

  private goOn({ procedure, otherwise }: Resumption): void {
    if (!this.run(procedure.body())) this.run(otherwise);
  }

  /** Nothing is set aside under a merge, or an endless loop would be blamed on the wrong state. */
  private merge({ procedure, otherwise }: Resumption): void {
    const { emitted, merging } = this;
    this.merging = "yes";
    if (--this.ofSystem.fuel >= 0) this.run(procedure.body());
    if (this.emitted === emitted || this.merging !== "yes") this.run(otherwise);
    this.merging = merging;
  }

  private drain(): boolean {
    const { state, recursion } = this;
    return recursion.deferred.drain((deferred, number) => {
      const { top } = state;
      state.overwrite(deferred);
      recursion.fuel = FUEL;
      this.goOn(this.resumptions[number]);
      state.undo(top);
    });
  }

  private append(): void {
    if (this.next === this.successors.length) throw new Outgrown({ kind: "fanOut" });
    if (this.states.bytes > this.options.maxBytes) throw new Outgrown({ kind: "interpreter" });
    const state = this.state.view(false);
    // Copying a state takes about as long as a write for each few of its values.
    this.writes += state.length >> 4;
    this.successors[this.next] = this.states.add(state);
    this.movers[this.next++] = this.mover;
  }
}
