/** Model text that remembers its structure, so that it can be made smaller without knowing Promela. */
export type Tree =
  | string
  /** `simpler` holds what may stand in this node's place. */
  | { readonly kind: "node"; readonly parts: readonly Tree[]; readonly simpler: readonly Tree[] }
  /** Items may be dropped as long as `minimum` remain. */
  | { readonly kind: "list"; readonly items: readonly Tree[]; readonly separator: string; readonly minimum: number };

export function node(strings: TemplateStringsArray, ...holes: readonly (Tree | number)[]): Tree {
  const parts = strings.flatMap((text, index): Tree[] => {
    const hole = holes[index] ?? "";
    return [text, typeof hole === "number" ? String(hole) : hole];
  });
  return { kind: "node", parts, simpler: [] };
}

export function orSimpler(tree: Tree, ...simpler: readonly Tree[]): Tree {
  return { kind: "node", parts: [tree], simpler };
}

export function list(items: readonly Tree[], separator: string, minimum: number): Tree {
  return { kind: "list", items, separator, minimum };
}

export function render(tree: Tree): string {
  if (typeof tree === "string") return tree;
  return tree.kind === "node" ? tree.parts.map(render).join("") : tree.items.map(render).join(tree.separator);
}

/** Every tree that is one simplification away, those that remove the most first. */
function* simplifications(tree: Tree): Generator<Tree> {
  if (typeof tree === "string") return;
  if (tree.kind === "node") {
    yield* tree.simpler;
    for (const parts of withOneSimplified(tree.parts)) yield { ...tree, parts };
    return;
  }
  if (tree.items.length > tree.minimum) {
    for (const index of tree.items.keys()) yield { ...tree, items: tree.items.toSpliced(index, 1) };
  }
  for (const items of withOneSimplified(tree.items)) yield { ...tree, items };
}

function* withOneSimplified(trees: readonly Tree[]): Generator<readonly Tree[]> {
  for (const [index, tree] of trees.entries()) {
    for (const simpler of simplifications(tree)) yield trees.with(index, simpler);
  }
}

/** Simplifies greedily until no single simplification keeps `stillFails` true. */
export async function shrink(tree: Tree, stillFails: (text: string) => Promise<boolean>): Promise<Tree> {
  let smallest = tree;
  for (let shrunk = true; shrunk; ) {
    shrunk = false;
    let candidates = [...simplifications(smallest)];
    // After a success the pass goes on from the same position: what failed before it would mostly fail again.
    for (let position = 0; position < candidates.length; ) {
      if (await stillFails(render(candidates[position]))) {
        smallest = candidates[position];
        candidates = [...simplifications(smallest)];
        shrunk = true;
      } else {
        position++;
      }
    }
  }
  return smallest;
}
