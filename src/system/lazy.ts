/** The branch for each value. It is made when first asked for, and is the same object from then on. */
export type Cases<Branch> = (value: number) => Branch;

/**
 * A list with an entry for each process that has been met so far, or a fixed one. The entries that it has yet to gain
 * count for nothing in any state that has been met, since their processes are not alive in it.
 */
export type List<Item> = () => readonly Item[];

export function once<Value>(create: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= create();
    return value;
  };
}

export function lazyCases<Branch>(create: (value: number) => Branch): Cases<Branch> {
  const made = new Map<number, Branch>();
  return (value) => {
    let branch = made.get(value);
    if (branch === undefined) {
      branch = create(value);
      made.set(value, branch);
    }
    return branch;
  };
}

/** The items from `size() - 1` down to 0, or the other way. A list that has been handed out never changes. */
export function growingList<Item>(size: () => number, create: (index: number) => Item, rises = false): List<Item> {
  let items: readonly Item[] = [];
  return () => {
    while (items.length < size()) items = items.toSpliced(rises ? items.length : 0, 0, create(items.length));
    return items;
  };
}
