import { checkpoint } from "../../base/limits";

class Exhausted extends Error {}

/** Bounds work by counting steps, so that a formula gets the same result on every machine. */
export class Budget {
  private spent = 0;
  private limit = Number.POSITIVE_INFINITY;

  spend(steps: number): void {
    checkpoint(steps);
    this.spent += steps;
    if (this.spent > this.limit) throw new Exhausted();
  }

  /** The result of `work`, or undefined if it needs more than `steps`. Its steps do not count against an outer call. */
  within<Result>(steps: number, work: () => Result): Result | undefined {
    const { spent, limit } = this;
    this.limit = spent + steps;
    try {
      return work();
    } catch (error) {
      if (error instanceof Exhausted) return undefined;
      throw error;
    } finally {
      this.spent = spent;
      this.limit = limit;
    }
  }
}
