/** Lists of steps and messages are this deep: report, results, result, trace, list. */
const LIST_DEPTH = 5;
const ITEMS_PER_PIECE = 256;

/** JSON in pieces, because a run of millions of steps is longer than a string can be. It ends with a line end. */
export function* jsonPieces(value: unknown, listDepth = LIST_DEPTH): Generator<string> {
  yield* pieces(value, listDepth);
  yield "\n";
}

function* pieces(value: unknown, depth: number): Generator<string> {
  if (depth === 0 || typeof value !== "object" || value === null) {
    yield JSON.stringify(value);
  } else if (Array.isArray(value)) {
    yield "[";
    for (let index = 0; index < value.length; index += depth === 1 ? ITEMS_PER_PIECE : 1) {
      if (index > 0) yield ",";
      if (depth === 1) yield JSON.stringify(value.slice(index, index + ITEMS_PER_PIECE)).slice(1, -1);
      else yield* pieces(value[index], depth - 1);
    }
    yield "]";
  } else {
    yield "{";
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    for (const [index, [key, member]] of members.entries()) {
      yield `${index > 0 ? "," : ""}${JSON.stringify(key)}:`;
      yield* pieces(member, depth - 1);
    }
    yield "}";
  }
}
