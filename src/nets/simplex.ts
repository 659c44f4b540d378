/** What a tableau throws when its budget is spent, or a number is too large to be exact. */
export class TooHard extends Error {}

export type Spend = (work: number) => void;

export function gcd(one: number, other: number): number {
  let [a, b] = [Math.abs(one), Math.abs(other)];
  while (b !== 0) [a, b] = [b, a % b];
  return a;
}

/** `a * x + b * y`, exactly. */
function combination(a: number, x: number, b: number, y: number): number {
  if (Math.abs(a * x) + Math.abs(b * y) > Number.MAX_SAFE_INTEGER) throw new TooHard();
  return a * x + b * y;
}

/**
 * Linear constraints over the rationals, by the simplex method with bounds on variables (Dutertre and de Moura, "A fast
 * linear-arithmetic solver for DPLL(T)", 2006) and Bland's rule.
 *
 * All arithmetic is on integers and exact. A row says `denominator * basic = sum of coefficient * nonbasic`, which is a
 * consequence of the rows that were added; so a row whose variables all stand at their bounds proves what it shows.
 */
export class Tableau {
  private readonly width: number;
  /** The coefficients by column, the basic variable's value times the denominator, and the denominator. */
  private readonly rows: Float64Array[];
  /** The rows that no other tableau shares. */
  private readonly owned = new Set<Float64Array>();
  private readonly basic: number[];
  private readonly nonbasic: number[];
  /** By variable: its row, or the complement of its column. */
  private readonly position: number[];
  /** By column. Always whole numbers within the bounds. */
  private readonly values: number[];
  private readonly lower: number[];
  private readonly upper: number[];

  /** Starts with so many variables that are at least 0, or as a copy. */
  constructor(
    from: number | Tableau,
    private readonly spend: Spend,
  ) {
    const other = typeof from === "number" ? undefined : from;
    this.width = typeof from === "number" ? from : from.width;
    const each = (value: (column: number) => number): number[] =>
      Array.from({ length: this.width }, (_, column) => value(column));
    other?.owned.clear();
    this.rows = other?.rows.slice() ?? [];
    this.basic = other?.basic.slice() ?? [];
    this.nonbasic = other?.nonbasic.slice() ?? each((column) => column);
    this.position = other?.position.slice() ?? each((column) => ~column);
    this.values = other?.values.slice() ?? each(() => 0);
    this.lower = other?.lower.slice() ?? each(() => 0);
    this.upper = other?.upper.slice() ?? each(() => Infinity);
    spend(100 + 2 * this.position.length);
  }

  /** Adds a variable without bounds that is this sum of others. */
  define(sum: Iterable<readonly [number, number]>): number {
    const { width } = this;
    const row = new Float64Array(width + 2);
    row[width + 1] = 1;
    for (const [variable, weight] of sum) {
      const at = this.position[variable];
      if (at < 0) {
        row[~at] = combination(1, row[~at], weight, row[width + 1]);
        row[width] = combination(1, row[width], combination(weight, row[width + 1], 0, 0), this.values[~at]);
        continue;
      }
      const other = this.rows[at];
      const common = gcd(row[width + 1], other[width + 1]);
      const [scale, factor] = [other[width + 1] / common, combination(weight, row[width + 1] / common, 0, 0)];
      for (let column = 0; column <= width; column++)
        row[column] = combination(scale, row[column], factor, other[column]);
      row[width + 1] = combination(scale, row[width + 1], 0, 0);
      this.spend(width);
    }
    this.owned.add(row);
    this.lower.push(-Infinity);
    this.upper.push(Infinity);
    this.basic.push(this.position.length);
    return this.position.push(this.rows.push(row) - 1) - 1;
  }

  /** False if that leaves the variable no value. */
  restrict(variable: number, least: number, most: number): boolean {
    const [lower, upper] = [Math.max(this.lower[variable], least), Math.min(this.upper[variable], most)];
    if (lower > upper) return false;
    [this.lower[variable], this.upper[variable]] = [lower, upper];
    const column = ~this.position[variable];
    if (column >= 0) this.move(column, Math.min(upper, Math.max(lower, this.values[column])));
    return true;
  }

  /** Rounded, but never to a whole number that it is not. */
  valueOf(variable: number): number {
    const at = this.position[variable];
    return at < 0 ? this.values[~at] : this.rows[at][this.width] / this.rows[at][this.width + 1];
  }

  /** Finds values within all bounds, if there are any. */
  solve(): boolean {
    const { basic, lower, upper } = this;
    for (;;) {
      let leaving = Infinity;
      for (const variable of basic) {
        const value = this.valueOf(variable);
        if (variable < leaving && (value < lower[variable] || value > upper[variable])) leaving = variable;
      }
      this.spend(4 * basic.length);
      if (leaving === Infinity) return true;
      const isLow = this.valueOf(leaving) < lower[leaving];
      const column = this.entering(this.position[leaving], isLow ? 1 : -1);
      if (column === undefined) return false;
      this.pivot(this.position[leaving], column, isLow ? lower[leaving] : upper[leaving]);
    }
  }

  /** The greatest whole value of a variable that has just been defined, from values that are within all bounds. */
  maximum(objective: number): number {
    const { rows, basic, lower, upper, width } = this;
    const goal = this.position[objective];
    for (let column = this.entering(goal, 1); column !== undefined; column = this.entering(goal, 1)) {
      const direction = Math.sign(rows[goal][column]);
      const own = (direction > 0 ? upper : lower)[this.nonbasic[column]];
      let [step, leaving, bound] = [Math.abs(own - this.values[column]), -1, own];
      for (let at = 0; at < rows.length; at++) {
        const rate = direction * rows[at][column];
        if (rate === 0) continue;
        const limit = (rate > 0 ? upper : lower)[basic[at]];
        const room = (limit * rows[at][width + 1] - rows[at][width]) / rate;
        if (room < step || (room === step && leaving >= 0 && basic[at] < basic[leaving]))
          [step, leaving, bound] = [room, at, limit];
      }
      if (step === Infinity) return Infinity;
      if (leaving < 0) this.move(column, bound);
      else this.pivot(leaving, column, bound);
    }
    return Math.floor(this.valueOf(objective));
  }

  /** The column of the least variable that can move the row's own in this direction. */
  private entering(at: number, direction: number): number | undefined {
    const { nonbasic, values, lower, upper, width } = this;
    const row = this.rows[at];
    let best: number | undefined;
    for (let column = 0; column < width; column++) {
      if (row[column] === 0) continue;
      const variable = nonbasic[column];
      const canMove = direction * row[column] > 0 ? values[column] < upper[variable] : values[column] > lower[variable];
      if (canMove && (best === undefined || variable < nonbasic[best])) best = column;
    }
    this.spend(width);
    return best;
  }

  private writable(at: number): Float64Array {
    if (!this.owned.has(this.rows[at])) {
      this.rows[at] = this.rows[at].slice();
      this.owned.add(this.rows[at]);
      this.spend(100 + this.width);
    }
    return this.rows[at];
  }

  private move(column: number, value: number): void {
    const { rows, width } = this;
    const step = combination(1, value, -1, this.values[column]);
    for (let at = 0; step !== 0 && at < rows.length; at++) {
      if (rows[at][column] !== 0) this.writable(at)[width] = combination(1, rows[at][width], step, rows[at][column]);
    }
    this.values[column] = value;
  }

  /** The row's variable takes the value and the column, whose variable takes the row. */
  private pivot(at: number, column: number, value: number): void {
    const { rows, width } = this;
    const row = this.writable(at);
    const [sign, denominator] = [Math.sign(row[column]), Math.abs(row[column])];
    // Until the end, the row gives how far the entering variable moves.
    row[width] = combination(1, row[width], -value, row[width + 1]);
    row[column] = -row[width + 1];
    row[width + 1] = denominator;
    const used: number[] = [];
    for (let index = 0; index <= width; index++) if (row[index] !== 0) row[used[used.push(index) - 1]] *= -sign;
    for (let other = 0; other < rows.length; other++) {
      if (other !== at && rows[other][column] !== 0) this.substitute(this.writable(other), row, column, used);
    }
    row[width] = combination(1, row[width], denominator, this.values[column]);
    [this.basic[at], this.nonbasic[column]] = [this.nonbasic[column], this.basic[at]];
    this.position[this.basic[at]] = at;
    this.position[this.nonbasic[column]] = ~column;
    this.values[column] = value;
    this.spend(width + 4 * rows.length);
  }

  private substitute(target: Float64Array, row: Float64Array, column: number, used: readonly number[]): void {
    const last = this.width + 1;
    const common = row[last] === 1 ? 1 : gcd(row[last], target[column]);
    const [scale, factor] = [row[last] / common, target[column] / common];
    target[column] = 0;
    if (scale !== 1)
      for (let index = 0; index <= last; index++) target[index] = combination(scale, target[index], 0, 0);
    for (const index of used) target[index] = combination(1, target[index], factor, row[index]);
    let divisor = target[last];
    this.spend(10 + 2 * used.length + (divisor > 1 ? 4 * last : 0));
    for (let index = 0; index < last && divisor > 1; index++)
      if (target[index] % divisor !== 0) divisor = gcd(divisor, target[index]);
    if (divisor > 1) for (let index = 0; index <= last; index++) target[index] /= divisor;
  }
}
