/** Sets that can be joined, each known by one of its items. */
export class Partition<Item> {
  private readonly parents = new Map<Item, Item>();

  find(item: Item): Item {
    let root = item;
    for (let parent = this.parents.get(root); parent !== undefined; parent = this.parents.get(root)) root = parent;
    if (root !== item) this.parents.set(item, root);
    return root;
  }

  /** Whether they were apart. The set keeps the name of the first. */
  join(one: Item, other: Item): boolean {
    const [root, joined] = [this.find(one), this.find(other)];
    if (root !== joined) this.parents.set(joined, root);
    return root !== joined;
  }
}
