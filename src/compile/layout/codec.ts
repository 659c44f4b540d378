import { sameWords } from "../../base/words";
import type { SparseState } from "../../system/valuation";
import type { StateVariable, VariableTable } from "../../system/variable";
import type { Layout } from "./layout";
import { decoded, encoded, type Field, masksOf, readRaw, writeRaw } from "./packing";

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

/** The bits of the field's word that are clear only if all its elements are 0. None if one word cannot show that. */
function zeroMask(field: Field): number {
  const masks = masksOf(field);
  return masks.length === 1 && decoded(field, 0) === 0 ? masks[0][1] : 0;
}

interface StoredField {
  readonly field: Field;
  /** Most fields of a wide state are 0, and these two show it quickly. */
  readonly word: number;
  readonly mask: number;
  /** The fields that say whether it exists and how many elements it has. */
  readonly counter?: Field;
  readonly length?: Field;
}

export class PackedCodec implements StateCodec {
  private readonly buffer: Int32Array;
  /** In the order of their slots. */
  private readonly stored: readonly StoredField[];
  private readonly pairs: Int32Array;

  constructor(
    private readonly layout: Layout,
    private readonly variables: VariableTable,
  ) {
    const fields = [...layout.fields.values()].filter(({ variable }) => variable.storage === "state");
    const fieldOf = (variable: StateVariable | undefined): Field | undefined => variable && layout.fields.get(variable);
    this.stored = fields
      .filter((field) => field.bits > 0 || decoded(field, 0) !== 0)
      .sort((a, b) => a.variable.id - b.variable.id)
      .map((field) => ({
        field,
        word: field.word,
        mask: zeroMask(field),
        counter: fieldOf(field.variable.owner?.presence?.counter),
        length: fieldOf(field.variable.lengthIn),
      }));
    this.pairs = new Int32Array(2 * fields.reduce((sum, { count }) => sum + count, 0));
    this.buffer = new Int32Array(layout.words);
  }

  decode(stored: Int32Array, isBorrowed = false): SparseState {
    const { pairs } = this;
    let end = 0;
    for (const { field, counter, length, word, mask } of this.stored) {
      if (mask !== 0 && (stored[word] & mask) === 0) continue;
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
