import { sameWords } from "../../base/words";
import type { SparseState } from "../../system/valuation";
import type { StateVariable, VariableTable } from "../../system/variable";
import type { Layout } from "./layout";
import { decoded, encoded, readRaw, writeRaw } from "./packing";

/** Translates between a machine's stored states and the interpreter's. */
export interface StateCodec {
  /** A variable that is not in use may come out with any value within its bounds. */
  decode(stored: Int32Array): SparseState;
  valueIn(stored: Int32Array, variable: StateVariable): number;
  isStoredAs(state: SparseState, stored: Int32Array): boolean;
}

export class PackedCodec implements StateCodec {
  private readonly buffer: Int32Array;

  constructor(
    private readonly layout: Layout,
    private readonly variables: VariableTable,
  ) {
    this.buffer = new Int32Array(layout.words);
  }

  decode(stored: Int32Array): SparseState {
    const pairs: number[] = [];
    for (const variable of this.variables.all) {
      const field = this.layout.fields.get(variable);
      if (!field || variable.storage !== "state" || !this.isAlive(stored, variable)) continue;
      const count = variable.lengthIn ? this.valueIn(stored, variable.lengthIn) : field.count;
      for (let element = 0; element < count; element++) {
        const value = decoded(field, readRaw(stored, field, element));
        if (value !== 0) pairs.push(variable.firstSlot + element, value);
      }
    }
    return Int32Array.from(pairs);
  }

  valueIn(stored: Int32Array, variable: StateVariable): number {
    const field = this.layout.fields.get(variable);
    return field ? decoded(field, readRaw(stored, field, 0)) : 0;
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

  private isAlive(stored: Int32Array, { owner }: StateVariable): boolean {
    return !owner?.presence || owner.presence.holds(this.valueIn(stored, owner.presence.counter));
  }
}
