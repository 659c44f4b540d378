/** Earlier values of words of the working state, for steps that change too many to keep in locals. */
export class UndoLog {
  top = 0;
  private entries = new Int32Array(256);

  constructor(private readonly state: Int32Array) {}

  keep(from: number, to: number): void {
    let top = this.top;
    const needed = top + 2 * (to - from);
    if (needed > this.entries.length) {
      const larger = new Int32Array(2 * needed);
      larger.set(this.entries);
      this.entries = larger;
    }
    const { entries, state } = this;
    for (let word = from; word < to; word++) {
      entries[top++] = word;
      entries[top++] = state[word];
    }
    this.top = top;
  }

  rollBack(mark: number): void {
    const { entries, state } = this;
    for (let at = this.top - 2; at >= mark; at -= 2) state[entries[at]] = entries[at + 1];
    this.top = mark;
  }
}
