import type { Command, CommandOf } from "./command";
import { Interpreter } from "./interpreter";
import type { TransitionSystem } from "./system";
import type { SparseState } from "./valuation";

/** Follows one run in place, taking at each choice the first executable option from a random one on. */
export class RandomWalk extends Interpreter {
  /** The turn to try first, modulo their number, so that one process runs ahead. By default, any. */
  favourite: number | undefined;
  /** Without it, the first executable option is always taken, as depth-first search does. */
  isRandom = true;
  private seed: number;
  private pending: CommandOf<"resume" | "merge"> | undefined;
  private hasFailed = false;

  constructor(
    private readonly system: TransitionSystem,
    seed: number,
  ) {
    super(system.variables);
    this.seed = seed;
  }

  /** The minimal standard generator of Park and Miller, 1993. */
  draw(): number {
    this.seed = (this.seed * 48271) % 0x7fffffff;
    return this.seed;
  }

  /** Goes to an initial state, if there is one. */
  restart(): boolean {
    this.state.load(new Int32Array());
    this.pending = undefined;
    return this.follow(this.system.initial);
  }

  /** Executes one statement. False if the run has stopped or failed. */
  step(): boolean {
    const { pending } = this;
    this.pending = undefined;
    if (!pending) return this.follow(this.system.next);
    return this.follow(pending.procedure.body()) || (!this.hasFailed && this.follow(pending.otherwise));
  }

  /** Undefined in the middle of a step. */
  current(): SparseState | undefined {
    return this.pending ? undefined : this.state.copy(false);
  }

  protected override firstOption(options: readonly Command[]): number {
    if (!this.isRandom || options.length < 2) return 0;
    return ((options[0].kind === "turn" ? this.favourite : undefined) ?? this.draw()) % options.length;
  }

  protected end(): void {
    this.isCommitted = true;
  }

  protected resume(command: CommandOf<"resume" | "merge">): void {
    this.pending = command;
    this.isCommitted = true;
  }

  protected fault(): void {}

  private follow(command: Command): boolean {
    const isExecutable = this.run(command);
    const hasMoved = this.isCommitted;
    this.isCommitted = false;
    this.hasFailed = isExecutable && !hasMoved;
    return hasMoved;
  }
}
