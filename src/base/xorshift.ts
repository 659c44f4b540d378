/** Marsaglia's generator, from a fixed seed, so that each run takes the same course. */
export class Xorshift {
  private state = 0x2545f491;

  bits(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return this.state;
  }

  /** From 0 up to 1. */
  fraction(): number {
    return (this.bits() >>> 0) / 2 ** 32;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.fraction() * items.length)];
  }
}
