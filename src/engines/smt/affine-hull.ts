import { checkpoint } from "../../base/limits";
import type { FlatTerm } from "../../system/flat/terms";
import { addTo, type Linear } from "./linear";

/** The number of zeros at the low end; 32 for 0. */
export function twos(value: number): number {
  return value === 0 ? 32 : 31 - Math.clz32(value & -value);
}

/** Of the odd part of the value, by Newton's method, which doubles the right bits each time. */
function inverse(value: number): number {
  const odd = value >> twos(value);
  let result = odd;
  for (let round = 0; round < 4; round++) result = Math.imul(result, 2 - Math.imul(odd, result));
  return result;
}

function scaled(row: Linear, factor: number, sum: Linear = new Map()): Linear {
  if (factor !== 0) for (const [part, own] of row) addTo(sum, part, Math.imul(own, factor));
  return sum;
}

/**
 * All linear equations modulo 2^32 that some points satisfy (Müller-Olm and Seidl, "Analysis of modular arithmetic",
 * 2007). They survive wrapping, and one whose factors are all even is a congruence: of a parity, or of bytes.
 */
export class AffineHull {
  /** Each is 0 at every point. Without any point, that is true of the constant 1 too. */
  private rows: Linear[];

  /** @param features The coordinates. Equations are solved for the earlier ones. */
  constructor(
    private readonly one: FlatTerm,
    private readonly features: readonly FlatTerm[],
  ) {
    this.rows = [one, ...features].map((feature) => new Map([[feature, 1]]));
  }

  /** Whether the point was outside. */
  add(coordinate: (feature: FlatTerm) => number): boolean {
    const residues = this.rows.map((row) => {
      let sum = 0;
      for (const [feature, factor] of row) sum = (sum + Math.imul(factor, coordinate(feature))) | 0;
      return sum;
    });
    const least = Math.min(32, ...residues.map(twos));
    if (least === 32) return false;
    const at = residues.findIndex((residue) => twos(residue) === least);
    const pivot = scaled(this.rows[at], inverse(residues[at]));
    this.rows = this.rows
      .map((row, other) =>
        other === at ? scaled(pivot, (2 ** (32 - least)) | 0) : scaled(pivot, -(residues[other] >> least) | 0, row),
      )
      .filter(({ size }) => size > 0);
    checkpoint(this.rows.length);
    return true;
  }

  /** In echelon form, each with its factors as small as a multiple has them, and modulo 2^bits. */
  equations(): { readonly sum: Linear; readonly bits: number }[] {
    let rest = this.rows;
    const solved: Linear[] = [];
    for (const feature of this.features) {
      const factorIn = (row: Linear): number => row.get(feature) ?? 0;
      const least = Math.min(32, ...rest.map((row) => twos(factorIn(row))));
      const chosen = rest.find((row) => twos(factorIn(row)) === least);
      if (least === 32 || !chosen) continue;
      const pivot = scaled(chosen, inverse(factorIn(chosen)));
      rest = rest.filter((row) => row !== chosen);
      for (const row of [...rest, ...solved]) scaled(pivot, -Math.round(factorIn(row) / 2 ** least - 1e-10) | 0, row);
      rest.push(scaled(pivot, (2 ** (32 - least)) | 0));
      rest = rest.filter(({ size }) => size > 0);
      solved.push(pivot);
      checkpoint(solved.length);
    }
    this.rows = [...solved, ...rest];
    return solved.map((row) => this.smallest(row));
  }

  private smallest(row: Linear): { sum: Linear; bits: number } {
    const factors = (one: Linear): number[] => [...one].flatMap(([part, factor]) => (part === this.one ? [] : factor));
    const shift = Math.min(...[...row.values()].map(twos));
    const size = (one: Linear): number => factors(one).reduce((sum, factor) => sum + Math.abs(factor), 0);
    const multiples = [...new Set(factors(row).map(inverse))].map((factor) => scaled(row, factor));
    const best = multiples.reduce((one, other) => (size(other) < size(one) ? other : one), row);
    return { sum: new Map([...best].map(([part, factor]) => [part, factor >> shift])), bits: 32 - shift };
  }
}
