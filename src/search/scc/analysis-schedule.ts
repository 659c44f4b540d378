const FIRST_SIZE = 1024;
const GROWTH = 4;

/** When to look for cycles in a growing graph: at geometric sizes, so that all the looks cost little more than the last. */
export class AnalysisSchedule {
  nextSize = FIRST_SIZE;

  isDue(size: number): boolean {
    if (size < this.nextSize) return false;
    this.nextSize = GROWTH * size;
    return true;
  }
}
