import type { TransitionSystem } from "../../system/system";
import type { StateVariable } from "../../system/variable";
import { RandomWalk } from "../../system/walk";
import type { Evidence } from "./evidence";
import { WriteObserver } from "./learner";

const STEPS_PER_WALK = 1000;
/** A random walk picks another process to run ahead once in this many steps, on average. */
const STEPS_PER_FAVOURITE = 64;
/** Walks that keep finding values go on for at most this many times their patience. */
const MAX_ROUNDS = 8;

class ObservedWalk extends RandomWalk {
  /** Writes, and steps. */
  work = 0;

  constructor(
    system: TransitionSystem,
    seed: number,
    readonly observer: WriteObserver,
  ) {
    super(system, seed);
  }

  protected override store(variable: StateVariable, element: number, value: number): void {
    this.work++;
    this.observer.observe(variable, value);
    super.store(variable, element, value);
  }

  /** Calls `step` until it returns false, or `patience` work has found nothing new. */
  repeat(patience: number, step: () => boolean): void {
    const end = this.work + MAX_ROUNDS * patience;
    for (let [known, since] = [-1, 0]; this.work++ < end; ) {
      if (this.observer.discoveries > known) [known, since] = [this.observer.discoveries, this.work];
      if (this.work - since > patience || !step()) return;
    }
  }
}

/**
 * Takes some long walks, for the values and processes that lie deeper than a short search goes. Queues fill and
 * counters drift apart when a process is left behind, which an even-handed walk almost never does, so most of the
 * time one has priority (after Burckhardt and others, "A randomized scheduler with probabilistic guarantees of finding
 * bugs", 2010).
 */
export function sampleByWalks(system: TransitionSystem, seen: Evidence, patience: number): void {
  const walk = new ObservedWalk(system, patience + 1, new WriteObserver(seen));
  walk.isRandom = false;
  if (!walk.restart()) return;
  walk.repeat(patience, () => walk.step());
  walk.isRandom = true;
  let steps = 0;
  walk.repeat(2 * patience, () => {
    if (walk.draw() % STEPS_PER_FAVOURITE === 0) walk.favourite = walk.draw() % 4 === 0 ? undefined : walk.draw();
    return (steps++ % STEPS_PER_WALK !== 0 && walk.step()) || walk.restart();
  });
}
