/** A binary heap of small ids, the cheapest first. */
export class Heap {
  private readonly ids: number[] = [];
  private readonly costs: number[] = [];

  get size(): number {
    return this.ids.length;
  }

  get leastCost(): number {
    return this.costs[this.ids[0]];
  }

  push(id: number, cost: number): void {
    const { ids, costs } = this;
    costs[id] = cost;
    let at = ids.length;
    for (; at > 0 && costs[ids[(at - 1) >> 1]] > cost; at = (at - 1) >> 1) ids[at] = ids[(at - 1) >> 1];
    ids[at] = id;
  }

  pop(): number {
    const { ids, costs } = this;
    const [least, moved] = [ids[0], ids[ids.length - 1]];
    let at = 0;
    for (let child = 1; child < ids.length - 1; child = 2 * at + 1) {
      if (costs[ids[child + 1]] < costs[ids[child]]) child++;
      if (costs[ids[child]] >= costs[moved]) break;
      ids[at] = ids[child];
      at = child;
    }
    ids[at] = moved;
    ids.pop();
    return least;
  }
}
