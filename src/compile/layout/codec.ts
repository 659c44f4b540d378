import { sameWords } from "../../base/words";
import type { SparseState } from "../../system/valuation";
import type { StateVariable, VariableTable } from "../../system/variable";
import type { Layout } from "./layout";
import { decoded, encoded, type Field, readRaw, writeRaw } from "./packing";

/** Translates between a machine's stored states and the interpreter's. */
export interface StateCodec {
  /**
   * A variable that is not in use may come out with any value within its bounds. A borrowed result, which is much
   * quicker, lasts until the next call.
   */
  decode(stored: Int32Array, isBorrowed?: boolean): SparseState;
  valueIn(stored: Int32Array, variable: StateVariable): number;
  isStoredAs(state: SparseState, stored: Int32Array): boolean;
}

function firstValue(stored: Int32Array, field: Field | undefined): number {
  return field ? decoded(field, readRaw(stored, field, 0)) : 0;
}

export class PackedCodec implements StateCodec {
  private readonly buffer: Int32Array;
  /** In the order of their slots, each with the fields that say whether it exists and how many elements it has. */
  private readonly stored: readonly { readonly field: Field; readonly counter?: Field; readonly length?: Field }[];
  private readonly pairs: Int32Array;

  constructor(
    private readonly layout: Layout,
    private readonly variables: VariableTable,
  ) {
    const fields = [...layout.fields.values()].filter(({ variable }) => variable.storage === "state");
    const fieldOf = (variable: StateVariable | undefined): Field | undefined => variable && layout.fields.get(variable);
    this.stored = fields
      .sort((a, b) => a.variable.id - b.variable.id)
      .map((field) => ({
        field,
        counter: fieldOf(field.variable.owner?.presence?.counter),
        length: fieldOf(field.variable.lengthIn),
      }));
    this.pairs = new Int32Array(2 * fields.reduce((sum, { count }) => sum + count, 0));
    this.buffer = new Int32Array(layout.words);
  }

  decode(stored: Int32Array, isBorrowed = false): SparseState {
    const { pairs } = this;
    let end = 0;
    for (const { field, counter, length } of this.stored) {
      const { firstSlot, owner, lengthIn } = field.variable;
      if (owner?.presence && !owner.presence.holds(firstValue(stored, counter))) continue;
      const count = lengthIn ? Math.min(field.count, firstValue(stored, length)) : field.count;
      for (let element = 0; element < count; element++) {
        const value = decoded(field, readRaw(stored, field, element));
        if (value === 0) continue;
        pairs[end++] = firstSlot + element;
        pairs[end++] = value;
      }
    }
    return isBorrowed ? pairs.subarray(0, end) : pairs.slice(0, end);
  }

  valueIn(stored: Int32Array, variable: StateVariable): number {
    return firstValue(stored, this.layout.fields.get(variable));
  }

  isStoredAs(state: SparseState, stored: Int32Array): boolean {
    const { buffer, layout } = this;
    buffer.fill(0);
    for (let at = 0; at < state.length; at += 2) {
      const variable = this.variables.owners[state[at]];
      if (variable.storage !== "state") continue;
      const [field, element] = [layout.fields.get(variable), state[at] - variable.firstSlot];
      const raw = field && element < field.count ? encoded(field, state[at + 1]) : undefined;
      if (!field || raw === undefined) return false;
      writeRaw(buffer, field, element, raw);
    }
    return sameWords(buffer, 0, stored, 0, layout.words);
  }
}
