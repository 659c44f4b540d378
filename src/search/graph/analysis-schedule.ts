import { ANALYSIS } from "../../store/tuning";

/** When to look for cycles in a growing graph. */
export class AnalysisSchedule {
  private nextSize = ANALYSIS.firstSize;

  isDue(size: number): boolean {
    if (size < this.nextSize) return false;
    this.nextSize = ANALYSIS.growth * size;
    return true;
  }
}
