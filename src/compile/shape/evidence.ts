import { truncate } from "../../ir/expression";
import type { Cell } from "../../ir/instance";
import { tightest } from "./domains";

/** More values than this are summed up by their range. It is above the number of channels, which are kept one by one. */
const MAX_VALUES = 512;

/** The cells of a family share what is known about them. */
export function familyOf(cell: Cell): string {
  return cell.alike ? cell.declared : cell.name;
}

/** The values that each family of cells is known, or thought, to hold. */
export class Evidence {
  private readonly families = new Map<string, Set<number>>();

  of(cell: Cell): ReadonlySet<number> | undefined {
    return this.families.get(familyOf(cell));
  }

  /** Whether the value is new. */
  add(cell: Cell, value: number): boolean {
    let values = this.families.get(familyOf(cell));
    if (!values) {
      values = new Set();
      this.families.set(familyOf(cell), values);
    }
    if (values.size === MAX_VALUES) {
      const { low, high } = tightest([...values], cell.type);
      values.clear();
      // The middle keeps the two ends from being read as neighbours across the wrap.
      for (const kept of [low, Math.floor((low + high) / 2), high]) values.add(kept);
    }
    return values.size < values.add(truncate(value, cell.type)).size;
  }

  copy(): Evidence {
    const copy = new Evidence();
    for (const [family, values] of this.families) copy.families.set(family, new Set(values));
    return copy;
  }
}
