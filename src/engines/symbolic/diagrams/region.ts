import type { Diagram, Forest } from "./forest";

/** Collecting less than this would cost more, in lost results, than the memory is worth. */
const LEAST_GARBAGE_WORDS = 2 ** 25;

/** The nodes that a loop makes. No diagram made since the region began may be used after `tidy`, but for the roots. */
export class Region {
  /** A collection is due when the nodes pass this. */
  lastNode = 0;
  private readonly mark: number;

  constructor(private readonly forest: Forest) {
    this.mark = forest.end;
    this.plan();
  }

  /** Collects the garbage if there may be much, and updates the roots. */
  tidy(roots: Diagram[]): Diagram[] {
    if (this.forest.end <= this.lastNode) return roots;
    this.forest.collect(this.mark, roots);
    this.plan();
    return roots;
  }

  private plan(): void {
    const { end, room } = this.forest;
    // When hardly any room is left, running out of it is better than collecting all the time.
    this.lastNode = end + Math.max(end / 8, Math.min(Math.max(end, LEAST_GARBAGE_WORDS), 0.6 * room));
  }
}
