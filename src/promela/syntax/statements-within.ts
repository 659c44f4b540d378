import type { Statement } from "./ast";

function inside(statement: Statement): readonly Statement[] {
  if ("options" in statement) return statement.options.flatMap(({ statements }) => statements);
  if ("body" in statement) return statement.body.statements;
  return statement.kind === "unless" ? [statement.main, statement.escape] : [];
}

/** These statements and all that they hold, outer ones first. */
export function statementsWithin(statements: readonly Statement[]): Statement[] {
  const all = [...statements];
  for (const statement of all) for (const inner of inside(statement)) all.push(inner);
  return all;
}
