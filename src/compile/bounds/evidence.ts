import { truncate } from "../../ir/expression";
import type { StateVariable } from "../../system/variable";
import { tightest } from "./domains";

/** As much of a variable as tells it apart in any lowering of the model. */
type Named = Pick<StateVariable, "name" | "declared" | "alike" | "type"> & Partial<Pick<StateVariable, "role">>;

/** More values than this are summed up by their range. It is above the number of channels, which are kept one by one. */
const MAX_VALUES = 512;

/** The variables of a family share what is known about them. */
export function familyOf(variable: Named): string {
  return variable.alike ? variable.declared : variable.name;
}

/** The values that each family of variables is known, or thought, to hold. */
export class Evidence {
  private readonly families = new Map<string, Set<number>>();

  of(variable: Named): ReadonlySet<number> | undefined {
    return this.families.get(familyOf(variable));
  }

  /** Whether the value is new. */
  add(variable: Named, value: number): boolean {
    let values = this.families.get(familyOf(variable));
    if (!values) {
      values = new Set();
      this.families.set(familyOf(variable), values);
    }
    if (values.size === MAX_VALUES && variable.role !== "control") {
      const { low, high } = tightest([...values], variable.type);
      values.clear();
      // The middle keeps the two ends from being read as neighbours across the wrap.
      for (const kept of [low, Math.floor((low + high) / 2), high]) values.add(kept);
    }
    return values.size < values.add(truncate(value, variable.type)).size;
  }

  copy(): Evidence {
    const copy = new Evidence();
    for (const [family, values] of this.families) copy.families.set(family, new Set(values));
    return copy;
  }
}
