import type { System } from "../../ir/instance";
import { DeferredSteps } from "../../machine/deferred-steps";
import { loadCode } from "../../machine/runtime";
import type { Context, Continuation, GenerateOptions } from "../codegen/context";
import { generate } from "../codegen/generate";
import { Wanted } from "../codegen/wanted";
import { copyState, OfferBuffer } from "./offers";
import type { Failure, Move, Moves, Offers, StepState, Walker } from "./types";
import { InPlaceWalker, type Turns } from "./walker";

interface EntryPoints extends Turns {
  start(claim: number): void;
  moveAll(): number;
  moveClaim(): void;
  moveMerged(pid: number): void;
  probe(): (number | undefined)[];
}

/** The transitions generated to report each statement, for one shape. Any call may throw `Outgrown`. */
export class StepMachine {
  readonly context: Context;
  private readonly state: Int32Array;
  private readonly entryPoints: EntryPoints;
  private readonly reported: OfferBuffer;
  private readonly walker: InPlaceWalker;
  private claimed: StepState[] = [];

  constructor(system: System, options: Omit<GenerateOptions, "mode">, generation = 0) {
    const { code, context } = generate(system, { ...options, mode: "step" });
    this.context = context;
    this.state = new Int32Array(code.workWords);
    this.reported = new OfferBuffer(context, this.state, generation);
    this.entryPoints = loadCode(code, this.state, {
      claimLoops: new DeferredSteps(this.state, Infinity, Infinity),
      report: this.reported.report,
      reportKept: (control: number, actor: number, partner: number, values: readonly number[], failure: number) =>
        this.walker.note(control, actor, partner, values, failure),
      reportClaim: () => this.claimed.push({ words: this.state.slice(), control: 0, generation }),
    });
    this.walker = new InPlaceWalker(this.entryPoints, this.reported.actors, this.state, generation);
  }

  /** The initial state is reported like a move, by nobody. */
  initial(): StepState | Failure {
    this.reported.clear();
    this.entryPoints.start(0);
    return this.reported.failure(0) ?? this.reported.next(0);
  }

  /** The moves of the process that has control, if any; none if it is blocked. */
  resume(state: StepState): Move[] {
    this.enter(state);
    return this.reported.moves();
  }

  /** The moves with which a search goes on for the sender of a rendezvous, once the receiver has stopped. */
  mergedMoves(state: StepState, pid: number): Move[] {
    this.enter({ ...state, control: 0 });
    this.entryPoints.moveMerged(pid);
    return this.reported.moves();
  }

  offers(state: StepState, pid?: number): Offers {
    this.enter(state);
    this.reported.exclusive = this.reported.count > 0;
    if (this.reported.exclusive) return this.reported;
    if (pid === undefined || this.entryPoints.turn(2 * pid, Wanted.All) === 0) this.entryPoints.moveAll();
    return this.reported;
  }

  walk({ words, control }: StepState): Walker {
    this.state.set(words);
    this.walker.control = control;
    return this.walker;
  }

  moves(state: StepState): Moves {
    const { exclusive } = this.offers(state);
    return { moves: this.reported.moves(), exclusive };
  }

  claimSteps({ words }: StepState): StepState[] {
    this.state.set(words);
    this.claimed = [];
    this.entryPoints.moveClaim();
    return this.claimed;
  }

  probe({ words }: StepState): (number | undefined)[] {
    this.state.set(words);
    return this.entryPoints.probe();
  }

  /** The low bit of `control` says that `timeout` is still true. */
  continuationOf({ control }: StepState): Continuation | undefined {
    return this.context.continuations.at(control >> 1);
  }

  private enter({ words, control }: StepState): void {
    copyState(words, this.state);
    this.reported.clear();
    if (control !== 0) this.entryPoints.resume(control, Wanted.All);
  }
}
