import type { Budget } from "./budget";

/** A Boolean function. Within one table, equal functions are equal numbers. */
export type Bdd = number;
export const FALSE: Bdd = 0;
export const TRUE: Bdd = 1;

const CACHE_ENTRY_SIZE = 4;
const MAX_CACHE_ENTRIES = 1 << 18;

/**
 * Reduced ordered binary decision diagrams, with greater variables nearer the root
 * (Brace, Rudell and Bryant, "Efficient implementation of a BDD package", 1990).
 */
export class BddTable {
  private readonly variables = [-1, -1];
  private readonly lows = [FALSE, TRUE];
  private readonly highs = [FALSE, TRUE];
  private slots = new Int32Array(1024);
  private cache = new Int32Array(this.slots.length * CACHE_ENTRY_SIZE);

  constructor(readonly budget: Budget) {}

  variable(variable: number): Bdd {
    return this.node(variable, FALSE, TRUE);
  }

  /** The greatest variable that the function depends on, or -1 for a constant. */
  top(f: Bdd): number {
    return this.variables[f];
  }

  /** The function with `variable` false. No greater variable may occur in it. */
  low(f: Bdd, variable: number): Bdd {
    return this.variables[f] === variable ? this.lows[f] : f;
  }

  /** The function with `variable` true. No greater variable may occur in it. */
  high(f: Bdd, variable: number): Bdd {
    return this.variables[f] === variable ? this.highs[f] : f;
  }

  not(f: Bdd): Bdd {
    return this.choose(f, FALSE, TRUE);
  }

  and(f: Bdd, g: Bdd): Bdd {
    return f < g ? this.choose(f, g, FALSE) : this.choose(g, f, FALSE);
  }

  or(f: Bdd, g: Bdd): Bdd {
    return f < g ? this.choose(f, TRUE, g) : this.choose(g, TRUE, f);
  }

  without(f: Bdd, g: Bdd): Bdd {
    return this.choose(g, FALSE, f);
  }

  implies(f: Bdd, g: Bdd): boolean {
    return f === g || this.choose(f, g, TRUE) === TRUE;
  }

  /** If `f` then `g` else `h`. */
  choose(f: Bdd, g: Bdd, h: Bdd): Bdd {
    if (f === TRUE || g === h) return g;
    if (f === FALSE) return h;
    if ((g === TRUE || g === f) && (h === FALSE || h === f)) return f;
    this.budget.spend(1);
    // The recursion may replace the cache, and an entry belongs to the one that it was hashed for.
    const { cache, variables } = this;
    const entry = Math.imul(hash(f, g, h), CACHE_ENTRY_SIZE) & (cache.length - 1);
    if (cache[entry] === f && cache[entry + 1] === g && cache[entry + 2] === h) return cache[entry + 3];
    const top = Math.max(variables[f], variables[g], variables[h]);
    const low = this.choose(this.low(f, top), this.low(g, top), this.low(h, top));
    const high = this.choose(this.high(f, top), this.high(g, top), this.high(h, top));
    const result = this.node(top, low, high);
    cache[entry] = f;
    cache[entry + 1] = g;
    cache[entry + 2] = h;
    cache[entry + 3] = result;
    return result;
  }

  /** A function that rebuilds diagrams from the leaves up, and remembers its results. */
  rebuilder(rebuild: (variable: number, low: Bdd, high: Bdd) => Bdd): (f: Bdd) => Bdd {
    const results = new Map<Bdd, Bdd>();
    const visit = (f: Bdd): Bdd => {
      if (f === FALSE || f === TRUE) return f;
      let result = results.get(f);
      if (result === undefined) {
        this.budget.spend(4);
        result = rebuild(this.variables[f], visit(this.lows[f]), visit(this.highs[f]));
        results.set(f, result);
      }
      return result;
    };
    return visit;
  }

  /** `variable` must be greater than all that occur in `low` and `high`. */
  node(variable: number, low: Bdd, high: Bdd): Bdd {
    if (low === high) return low;
    const slot = this.findSlot(variable, low, high);
    if (this.slots[slot] !== FALSE) return this.slots[slot];
    this.budget.spend(24);
    const created = this.variables.push(variable) - 1;
    this.lows.push(low);
    this.highs.push(high);
    this.slots[slot] = created;
    if (created * 2 > this.slots.length) this.grow();
    return created;
  }

  private findSlot(variable: number, low: Bdd, high: Bdd): number {
    const { slots } = this;
    for (let slot = hash(variable, low, high); ; slot++) {
      slot &= slots.length - 1;
      const f = slots[slot];
      if (f === FALSE || (this.variables[f] === variable && this.lows[f] === low && this.highs[f] === high)) {
        return slot;
      }
    }
  }

  private grow(): void {
    this.slots = new Int32Array(this.slots.length * 2);
    if (this.slots.length <= MAX_CACHE_ENTRIES) this.cache = new Int32Array(this.slots.length * CACHE_ENTRY_SIZE);
    for (let f = TRUE + 1; f < this.variables.length; f++) {
      this.slots[this.findSlot(this.variables[f], this.lows[f], this.highs[f])] = f;
    }
  }
}

function hash(a: number, b: number, c: number): number {
  const mixed = Math.imul(a, 0x9e3779b1) + Math.imul(b, 0x85ebca6b) + Math.imul(c, 0xc2b2ae35);
  return mixed ^ (mixed >>> 15);
}
