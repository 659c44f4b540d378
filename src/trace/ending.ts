import type { Move, Moves, Stepper, StepState } from "../compile/stepper/types";
import type { Location } from "../ir/model";
import { enabledIn } from "./choices";

/** Follows a run, and keeps the little about its end and its cycle that an explanation needs. */
export class Ending {
  /** The last state reached. A run-time error leaves it at the state before. */
  state: StepState;
  /** The last state that properties can see. */
  visible: StepState;
  last: { readonly move: Move; readonly before: StepState } | undefined;
  /** The rest is about the cycle alone. */
  readonly moved = new Set<number>();
  readonly enabled = new Set<number>();
  /** By atom, the values that it takes. Empty if properties see no state of the cycle. */
  readonly atomValues: Set<number | undefined>[] = [];
  accepting: { readonly process: string; readonly location: Location } | undefined;

  constructor(
    private readonly stepper: Stepper,
    start: StepState,
  ) {
    this.state = start;
    this.visible = start;
  }

  /** Takes in the current state, whose moves these are. */
  see({ moves, exclusive }: Moves, inCycle: boolean): void {
    if (exclusive) return;
    this.visible = this.state;
    if (!inCycle) return;
    if (moves.some(({ pid }) => !this.enabled.has(pid)))
      for (const pid of enabledIn(this.stepper, this.state, this.enabled)) this.enabled.add(pid);
    this.stepper.probe(this.state).forEach((value, atom) => {
      this.atomValues[atom] = (this.atomValues[atom] ?? new Set()).add(value && 1);
    });
  }

  take(move: Move, inCycle: boolean): void {
    this.last = { move, before: this.state };
    this.state = move.next ?? this.state;
    if (!inCycle) return;
    for (const { pid, type, transition } of move.partner ? [move, move.partner] : [move]) {
      this.moved.add(pid);
      const location = type.locations[transition.target];
      if (location.accept) this.accepting ??= { process: type.name, location };
    }
  }
}
