import { admits } from "../../ir/intervals";
import type { Bounds, StateVariable } from "../../system/variable";
import { wordsFor } from "../layout/layout";
import type { Foresight, SystemSource } from "../source";
import { guessDomain } from "./domains";
import { Evidence } from "./evidence";
import { isNarrowed, type Lessons, narrowBounds } from "./narrowing";

/**
 * Guesses bounds from the values that runs have been seen to write. Static analysis cannot bound `n++`, or tell which
 * pid a `run` will get; a guess that is checked at every write can, and a wrong one costs only time.
 */
export class BoundsLearner {
  private readonly lessons: Lessons = { misses: new Map(), trustsForesight: false };
  private foresight: Foresight | undefined;

  /** @param seen May come from other simplifications of the same model, and be shared with them. */
  constructor(
    private readonly source: SystemSource,
    readonly seen = new Evidence(),
  ) {
    seen.add(source.system.diverged, 0);
  }

  /** Only which variables exist. */
  widest(): Bounds {
    return this.source.widest(this.seen);
  }

  /** Also the values of channel names and parameters, which tell reductions the most and seldom surprise. */
  loose(): Bounds {
    const bounds = new Map(this.widest());
    for (const variable of bounds.keys()) {
      const values = !variable.alike && isNarrowed(variable) && this.seen.of(variable);
      if (values) bounds.set(variable, guessDomain(variable, values, 0));
    }
    return bounds;
  }

  /** Each variable gets about the bits that its values need. */
  narrow(): Bounds {
    const widest = this.source.widest(this.seen, this.lessons.misses);
    this.foresight = this.source.foresee(widest, this.seen);
    return narrowBounds(widest, this.foresight, this.lessons, wordsFor);
  }

  /** Notes a value for which narrow bounds had no room. */
  learn(variable: StateVariable, value: number): void {
    const { lessons } = this;
    const likely = [...(this.foresight?.likely.of(variable) ?? [])];
    const wasLikely =
      isNarrowed(variable) && likely.some((other) => other <= value) && likely.some((other) => other >= value);
    this.seen.add(variable, value);
    if (wasLikely && !lessons.trustsForesight) lessons.trustsForesight = true;
    else lessons.misses.set(variable.declared, 1 + (lessons.misses.get(variable.declared) ?? 0));
  }
}

/** Passes what an interpreter writes on to the evidence, and notes whether it keeps within bounds. */
export class WriteObserver {
  /** How many writes have added to the evidence. */
  discoveries = 0;
  /** A write has left the bounds; a "control" one brings in variables that they do not have. */
  breach: "data" | "control" | undefined;
  /** By variable, a bit for each small value that it has had, since nearly every value has been seen before. */
  private readonly small: number[] = [];

  constructor(
    private readonly seen: Evidence,
    private readonly bounds?: Bounds,
  ) {}

  observe(variable: StateVariable, value: number): void {
    const isChoice = variable.role === "control";
    // A counter only follows from the choice of which process to start.
    if (isChoice !== (variable.storage === "temporary")) return;
    if (value >>> 5 === 0) {
      const { small } = this;
      while (small.length <= variable.id) small.push(0);
      if ((small[variable.id] & (1 << value)) !== 0) return;
      small[variable.id] |= 1 << value;
    }
    if (this.seen.add(variable, value)) this.discoveries++;
    if (!this.bounds || this.breach === "control") return;
    const domain = this.bounds.get(variable);
    if (!domain || !admits(domain, variable.type, value)) this.breach = isChoice ? "control" : "data";
  }
}
