/** A weight, which counts as 0 when it is `false`, and what to make if it is drawn. */
export type Weighted<T> = readonly [weight: number | false, make: () => T];

/** Seeded random choices: a Weyl sequence through MurmurHash3's finaliser. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x2c1b3c6d);
  }

  private fraction(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** Both bounds are included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }

  several<T>(low: number, high: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }

  oneOf<T>(...choices: readonly Weighted<T>[]): T {
    let rest = this.fraction() * choices.reduce((sum, [weight]) => sum + Number(weight), 0);
    for (const [weight, make] of choices) {
      rest -= Number(weight);
      if (rest < 0) return make();
    }
    throw new Error("no choice has a weight");
  }
}
