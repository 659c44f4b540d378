import type { Trace } from "../trace/trace";
import { counted } from "./words";

/** The rows of a view in order, with the marks that go between them. */
export type OutlineItem<Row> =
  | { readonly kind: "row"; readonly row: Row; readonly inCycle: boolean }
  | { readonly kind: "gap" | "cycle-start" | "cycle-end" | "stop"; readonly words: string; readonly inCycle: boolean };

const CYCLE_WORDS = "cycle: these steps repeat for ever";
const STOP_WORDS = "the run stops here, and stays in this state for ever";

/**
 * Puts the cycle's marks among the rows. If there are more than `maxRows`, it keeps those at the start, at the
 * start of the cycle and, with the largest share, at the end.
 */
export function* outline<Row extends { readonly index: number }>(
  trace: Trace,
  rows: readonly Row[],
  maxRows: number,
): Generator<OutlineItem<Row>> {
  const cycleStart = trace.cycleStart ?? Infinity;
  const firstInCycle = rows.findIndex(({ index }) => index >= cycleStart);
  const share = Math.floor(maxRows / 5);
  const isKept = (place: number): boolean =>
    rows.length <= maxRows ||
    place < share ||
    place >= rows.length - 2 * share ||
    (firstInCycle >= 0 && place >= firstInCycle - share / 2 && place < firstInCycle + share);
  const resumptions = trace.steps.filter(({ skipped }) => skipped).map(({ index }) => index);

  let next = 0;
  let folded = false;
  for (const [place, row] of rows.entries()) {
    if (!isKept(place)) {
      folded = true;
      continue;
    }
    const inCycle = row.index >= cycleStart;
    if (folded || resumptions.some((index) => index >= next && index <= row.index)) {
      yield { kind: "gap", words: `${counted(row.index - next, "step")} left out`, inCycle: next > cycleStart };
    }
    if (place === firstInCycle) yield { kind: "cycle-start", words: CYCLE_WORDS, inCycle };
    yield { kind: "row", row, inCycle };
    next = row.index + 1;
    folded = false;
  }
  if (firstInCycle >= 0) yield { kind: "cycle-end", words: `back to step ${cycleStart + 1}`, inCycle: true };
  else if (trace.cycleStart === trace.length) yield { kind: "stop", words: STOP_WORDS, inCycle: false };
}
