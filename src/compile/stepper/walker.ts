import type { Action } from "../../ir/model";
import type { Command, SourceStep } from "../../system/command";
import type { ModelLowering } from "../lower/model-lowering";
import type { StatementInterpreter } from "./statement-interpreter";
import type { Actor, Favourite, StepState, Walker } from "./types";

/** Counts a process's moves and then makes one of them in place, so that a step costs the same however wide the state. */
export class InPlaceWalker implements Walker {
  constructor(
    private readonly lowering: ModelLowering,
    private readonly interpreter: StatementInterpreter,
    private readonly actorOf: (source: SourceStep | undefined) => Actor,
  ) {}

  get kind(): Action["kind"] {
    return this.actor.transition.action.kind;
  }

  get actor(): Actor {
    return this.actorOf(this.interpreter.actor);
  }

  get partner(): Actor | undefined {
    return this.interpreter.partner && this.actorOf(this.interpreter.partner);
  }

  get values(): readonly number[] {
    return this.interpreter.values;
  }

  get hasFailed(): boolean {
    return this.interpreter.failure !== undefined;
  }

  state(): StepState {
    return this.interpreter.current();
  }

  step(bits: number, fraction: number, favourites?: readonly Favourite[]): boolean {
    const { interpreter, lowering } = this;
    const { instances } = lowering;
    if (interpreter.control !== 0 && this.move(interpreter.continuation(interpreter.control), fraction)) return true;
    if (favourites?.some((one) => this.move(lowering.turn(one.pid, false), one.fraction))) return true;
    let processes = instances.pidCount;
    while (processes > 0 && interpreter.state.get(instances.counterAt(processes - 1).firstSlot) === 0) processes--;
    // A linear congruential sequence names processes until one can move. After many misses, all are asked.
    for (let tries = 0, draw = bits; tries < processes; tries++) {
      draw = (Math.imul(draw, 1664525) + 1013904223) | 0;
      if (this.move(lowering.turn(((draw >>> 9) * processes) >>> 23, false), fraction)) return true;
    }
    return (
      this.moveAny(processes, false, fraction) || (lowering.usesTimeout && this.moveAny(processes, true, fraction))
    );
  }

  private move(command: Command, fraction: number): boolean {
    const count = this.interpreter.countMoves(command);
    if (count > 0) this.interpreter.make(command, (fraction * count) | 0);
    return count > 0;
  }

  private moveAny(processes: number, timeout: boolean, fraction: number): boolean {
    const open: Command[] = [];
    for (let pid = processes - 1; pid >= 0; pid--) {
      const turn = this.lowering.turn(pid, timeout);
      if (this.interpreter.countMoves(turn) > 0) open.push(turn);
    }
    // The whole part chooses the process, and the rest its move.
    const draw = fraction * open.length;
    return open.length > 0 && this.move(open[draw | 0], draw - (draw | 0));
  }
}
