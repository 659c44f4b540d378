import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { Partition } from "../partition";

/** By pid: a different value for each process of one type. */
export type Row = ReadonlyMap<number, number>;

/** How the values of one holder follow from those of another, and back. */
export interface Conversion {
  readonly forth: (value: number) => number | undefined;
  readonly back: (value: number) => number | undefined;
}

export const SAME: Conversion = { forth: (value) => value, back: (value) => value };

/** Spreads the values that stand for processes to all holders that they are copied to or compared with. */
export class Sorts {
  /** Processes of different types that go by the same name, and so can only be permuted together. */
  readonly partners = new Partition<number>();
  private readonly rows = new Map<string, Row[]>();
  private readonly links = new Map<string, [to: string, convert: Conversion["forth"]][]>();
  private readonly fresh: [holder: string, row: Row][] = [];

  rowsOf(holder: string): readonly Row[] {
    return this.rows.get(holder) ?? [];
  }

  link(from: string, to: string, { forth, back }: Conversion): void {
    if (from === to) return;
    entry(this.links, from, () => []).push([to, forth]);
    entry(this.links, to, () => []).push([from, back]);
  }

  /** A row that clashes with an earlier one is dropped. If it mattered, the proof fails. */
  add(holder: string, row: Row): void {
    const rows = entry(this.rows, holder, () => []);
    const pids = new Map([...row].map(([pid, value]) => [value, pid]));
    const clash = rows.find((other) => [...other.values()].some((value) => pids.has(value)));
    if (pids.size < row.size || rows.length > row.size + MAX_EXTRA_ROWS) return;
    if (!clash) {
      rows.push(row);
      this.fresh.push([holder, row]);
    } else if (clash.size === row.size && [...clash].every(([pid, value]) => !row.has(pid) && pids.has(value))) {
      for (const [pid, value] of clash) this.partners.join(pid, pids.get(value) ?? pid);
    }
  }

  spread(): void {
    for (const [holder, row] of this.fresh) {
      for (const [to, convert] of this.links.get(holder) ?? []) {
        checkpoint(row.size);
        const converted = convertRow(row, convert);
        if (converted) this.add(to, converted);
      }
    }
    this.fresh.length = 0;
  }
}

/** A cycle of links that adds a constant would make new rows for ever. */
const MAX_EXTRA_ROWS = 8;

export function convertRow(row: Row, convert: Conversion["forth"]): Row | undefined {
  const converted = new Map<number, number>();
  for (const [pid, value] of row) {
    const result = convert(value);
    if (result === undefined) return undefined;
    converted.set(pid, result);
  }
  return converted;
}
