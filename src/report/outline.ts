import { counted } from "../base/grouped";
import { sendCounter } from "../trace/abridge";
import type { Trace, TraceStep } from "../trace/trace";

/** What stands between rows. `index` is the step that it points to. */
export interface Mark {
  readonly kind: "gap" | "cycle-start" | "cycle-end" | "stop";
  readonly words: string;
  readonly index: number;
  readonly inCycle: boolean;
}

export interface OutlineRow extends Pick<TraceStep, "index" | "role"> {
  /** It is only counted in a gap. */
  readonly isFolded?: boolean;
}

/** The rows of a view in order, with the marks that go between them. */
export type OutlineItem<Row> = { readonly kind: "row"; readonly row: Row; readonly inCycle: boolean } | Mark;

/** The steps from `from` to just before `to`. */
interface Stretch {
  readonly from: number;
  readonly to: number;
}

const CYCLE_WORDS = "cycle: these steps repeat for ever";
const STOP_WORDS = "the run stops here, and stays in this state for ever";

/** The stretches of the run that the trace does not hold. */
function gapsOf({ steps, length }: Trace): Stretch[] {
  const gaps = steps.flatMap(({ index, skipped }) => (skipped ? [{ from: index - skipped.steps, to: index }] : []));
  const described = (steps.at(-1)?.index ?? -1) + 1;
  return described < length ? [...gaps, { from: described, to: length }] : gaps;
}

/** Without `maxRows` a view is whole. Otherwise it folds loops, and if that is not enough drops what is unrelated. */
function tellingRows<Row extends OutlineRow>(rows: readonly Row[], maxRows: number): Row[] {
  const unfolded = rows.filter(({ role, isFolded }) => !isFolded && (role !== "repeated" || maxRows === Infinity));
  return unfolded.length <= maxRows ? unfolded : unfolded.filter(({ role }) => role !== "unrelated");
}

const MAX_NAMED_CHANGES = 3;

/** Names the globals that change in a stretch. */
function changeNamer({ steps }: Trace): (stretch: Stretch) => string {
  let at = 0;
  return ({ from, to }) => {
    const names = new Set<string>();
    for (; at < steps.length && steps[at].index < to; at++) {
      if (steps[at].index < from) continue;
      for (const { kind, name, pid } of steps[at].changes)
        if (kind === "variable" && pid === undefined) names.add(name.replace(/\[\d+\]/g, ""));
    }
    const named = [...names].slice(0, MAX_NAMED_CHANGES).join(", ");
    return named && `, changing ${named}${names.size > MAX_NAMED_CHANGES ? " and more" : ""}`;
  };
}

/**
 * Puts the cycle's marks among the rows. If more than `maxRows` tell something, it keeps those at the start, at the
 * start of the cycle and, with the largest share, at the end. A folded view counts all the steps between two rows as
 * left out; without `maxRows` only those that the trace lacks are, since the reader can reach the others.
 */
export function* outline<Row extends OutlineRow>(
  trace: Trace,
  candidates: readonly Row[],
  maxRows: number,
): Generator<OutlineItem<Row>> {
  const rows = tellingRows(candidates, maxRows);
  const cycleStart = trace.cycleStart ?? Infinity;
  const firstInCycle = rows.findIndex(({ index }) => index >= cycleStart);
  const share = Math.floor(maxRows / 5);
  const isKept = (place: number): boolean =>
    rows.length <= maxRows ||
    place < share ||
    place >= rows.length - 2 * share ||
    (firstInCycle >= 0 && place >= firstInCycle - share / 2 && place < firstInCycle + share);
  const gaps = gapsOf(trace);
  const sendsIn = sendCounter(trace);
  const changesIn = changeNamer(trace);
  const gapMark = ({ from, to }: Stretch, more = ""): Mark => {
    const sends = sendsIn(from, to);
    const messages = sends === null ? "any messages in them" : counted(sends, "message");
    const isQuiet = sends === 0 || (sends === null && trace.messages.length === 0);
    const words = `${counted(to - from, "step")} left out${isQuiet ? "" : `, with ${messages}`}${more}`;
    return { kind: "gap", words, index: to, inCycle: firstInCycle >= 0 && from > rows[firstInCycle].index };
  };

  let next = 0;
  let isFolded = false;
  const marksBefore = (to: number): Mark[] => {
    const stretch = { from: next, to };
    const lacking = gaps.filter((gap) => next <= gap.from && gap.to <= to);
    if (lacking.length === 0) return isFolded && next < to ? [gapMark(stretch, changesIn(stretch))] : [];
    return maxRows === Infinity && !isFolded ? lacking.map((gap) => gapMark(gap)) : [gapMark(stretch)];
  };
  let place = -1;
  for (const row of candidates) {
    if (row !== rows[place + 1] || !isKept(++place)) {
      isFolded = true;
      continue;
    }
    const inCycle = row.index >= cycleStart;
    yield* marksBefore(row.index);
    if (place === firstInCycle) yield { kind: "cycle-start", words: CYCLE_WORDS, index: cycleStart, inCycle };
    yield { kind: "row", row, inCycle };
    next = row.index + 1;
    isFolded = false;
  }
  yield* marksBefore(trace.length);
  if (firstInCycle >= 0) {
    yield { kind: "cycle-end", words: `back to step ${cycleStart + 1}`, index: cycleStart, inCycle: true };
  } else if (cycleStart === trace.length) yield { kind: "stop", words: STOP_WORDS, index: cycleStart, inCycle: false };
}
