/** C's binary operators, which are also Promela's, from the loosest to the tightest. All group to the left. */
const LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];

/** Levels count from 1, in steps of 1. */
export const BINARY_PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((operators, level) => operators.split(" ").map((operator) => [operator, level + 1])),
);
