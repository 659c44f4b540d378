import type { Trace } from "../../../../trace/trace";
import { type ChartEvent, chartOf } from "../../../events";
import { type Mark, outline } from "../../../outline";
import { printable } from "../../../text/terminal";

/** An event, or a mark between events. */
export interface Row extends Omit<ChartEvent, "kind"> {
  readonly kind: ChartEvent["kind"] | Mark["kind"];
  readonly isMark: boolean;
  readonly inCycle: boolean;
}

export interface RowChart {
  readonly lanes: readonly string[];
  readonly rows: readonly Row[];
}

export function rowChart(trace: Trace, everyStep: boolean): RowChart {
  const { lanes, events } = chartOf(trace, everyStep ? "every-step" : "story");
  const rows = [...outline(trace, events, Infinity)].map((item): Row => {
    const { inCycle } = item;
    if (item.kind === "row") return { ...item.row, label: printable(item.row.label), isMark: false, inCycle };
    return { kind: item.kind, index: item.index, from: 0, to: 0, label: item.words, isMark: true, inCycle };
  });
  return { lanes: lanes.map(({ label }) => label), rows };
}
