import { type Action, MAX_PROCESSES } from "../../ir/model";
import { Wanted } from "../codegen/wanted";
import type { Actor, StepState, Walker } from "./types";

/** Generated functions. An entry is twice the number of a pid or continuation, plus 1 if `timeout` is true. */
export interface Turns {
  countProcesses(): number;
  /** Makes the `Wanted` moves of a process, and returns how many it has. */
  turn(entry: number, wanted: number): number;
  resume(entry: number, wanted: number): number;
}

/** Counts a process's moves and then makes one of them in place, so that a step costs the same however wide the state. */
export class InPlaceWalker implements Walker {
  control = 0;
  values: readonly number[] = [];
  hasFailed = false;
  private actorNumber = 0;
  private partnerNumber = 0;
  /** Actions have so many shapes that V8 is slow to read even their kind. */
  private readonly kinds: readonly Action["kind"][];
  private readonly entries = new Int32Array(MAX_PROCESSES);

  /** @param actors By the number that generated code gives them, less 1. */
  constructor(
    private readonly turns: Turns,
    private readonly actors: readonly Actor[],
    private readonly words: Int32Array,
    private readonly generation: number,
  ) {
    this.kinds = actors.map(({ transition }) => transition.action.kind);
  }

  get kind(): Action["kind"] {
    return this.kinds[this.actorNumber - 1];
  }

  get actor(): Actor {
    return this.actors[this.actorNumber - 1];
  }

  get partner(): Actor | undefined {
    return this.partnerNumber === 0 ? undefined : this.actors[this.partnerNumber - 1];
  }

  state(): StepState {
    return { words: this.words.slice(), control: this.control, generation: this.generation };
  }

  note(control: number, actor: number, partner: number, values: readonly number[], failure: number): void {
    this.control = control;
    this.actorNumber = actor;
    this.partnerNumber = partner;
    this.values = values;
    this.hasFailed = failure !== 0;
  }

  step(bits: number, fraction: number): boolean {
    const { turns, control } = this;
    const count = control === 0 ? 0 : turns.resume(control, Wanted.None);
    if (count > 0) return turns.resume(control, (fraction * count) | 0) > 0;
    // A linear congruential sequence names processes until one can move. After many misses, all are asked.
    const processes = turns.countProcesses();
    for (let tries = 0, draw = bits; tries < processes; tries++) {
      draw = (Math.imul(draw, 1664525) + 1013904223) | 0;
      if (this.move(2 * (((draw >>> 9) * processes) >>> 23), fraction)) return true;
    }
    return this.moveAny(processes, 0, fraction) || this.moveAny(processes, 1, fraction);
  }

  private move(entry: number, fraction: number): boolean {
    const count = this.turns.turn(entry, Wanted.None);
    return count > 0 && this.turns.turn(entry, (fraction * count) | 0) > 0;
  }

  private moveAny(processes: number, timeout: number, fraction: number): boolean {
    const { turns, entries } = this;
    let count = 0;
    for (let entry = 2 * (processes - 1) + timeout; entry >= 0; entry -= 2) {
      if (turns.turn(entry, Wanted.None) > 0) entries[count++] = entry;
    }
    // The whole part chooses the process, and the rest its move.
    const draw = fraction * count;
    return count > 0 && this.move(entries[draw | 0], draw - (draw | 0));
  }
}
