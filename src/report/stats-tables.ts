/** The wording of `whorl stats`, which the terminal and the page share. */

import { counted, grouped } from "../base/grouped";
import { MAX_VALUES, qualifiedName } from "../system/census";
import type { Stats } from "./stats";
import { REASONS } from "./words";

export interface Table {
  readonly heads: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** The columns that hold numbers. */
  readonly numeric: readonly number[];
}

export function statsHeadline({ complete, reason, states, transitions, depth, seconds, engine }: Stats): string {
  const figures = [
    `${complete ? "" : "at least "}${counted(states, "state")}`,
    ...(transitions > 0 ? [counted(transitions, "transition"), `depth ${grouped(depth)}`] : []),
  ];
  const effort = engine ? ` (${engine}, ${seconds.toFixed(2)} s)` : "";
  return `${figures.join(", ")}${effort}${reason ? `; incomplete, because ${REASONS[reason]}` : ""}`;
}

/** Those that have rows. The variables that count for most come first. */
export function statsTables({ variables, channels, processes, complete }: Stats): Table[] {
  if (variables.length > 0 && variables[0].values === undefined) {
    const rows = variables.map(({ name, min, max }) => [name, grouped(min), grouped(max)]);
    return [{ heads: ["place", "least", "most"], numeric: [1, 2], rows }];
  }
  const tables: Table[] = [
    {
      heads: ["variable", "range", "values", "bits", ""],
      numeric: [2, 3],
      rows: variables
        .toSorted((a, b) => (b.bits ?? 0) - (a.bits ?? 0))
        .map((variable) => {
          const { min, max, values = 0, bits = 0, varying = 0, onlyGrows } = variable;
          const remarks = [
            ...(varying > 1 ? [`${grouped(varying)} of them vary`] : []),
            ...(onlyGrows && varying > 0 ? ["only grows"] : []),
          ];
          const range = min === max ? `${min}` : `${min}..${max}`;
          return [
            qualifiedName(variable),
            range,
            grouped(values) + (values >= MAX_VALUES ? "+" : ""),
            bits.toFixed(1),
            remarks.join(", "),
          ];
        }),
    },
    {
      heads: ["channel", "capacity", "longest", ""],
      numeric: [1, 2],
      rows: channels.map((channel) => {
        const { capacity, longest, filled } = channel;
        const remark = capacity === 0 ? "rendezvous" : filled ? "filled" : complete ? "never full" : "not yet full";
        return [qualifiedName(channel), grouped(capacity), grouped(longest), remark];
      }),
    },
    {
      heads: ["process", "instances"],
      numeric: [1],
      rows: processes.map(({ name, instances }) => [name, grouped(instances)]),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}
