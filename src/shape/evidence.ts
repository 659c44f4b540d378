import type { Cell } from "./system";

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
    return values.size < values.add(value).size;
  }

  copy(): Evidence {
    const copy = new Evidence();
    for (const [family, values] of this.families) copy.families.set(family, new Set(values));
    return copy;
  }
}
