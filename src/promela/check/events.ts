import type { Problems } from "../../base/problems";
import type { Sequence, Statement } from "../syntax/ast";
import { statementsWithin } from "../syntax/statements-within";

export const ONLY_EVENTS = "a trace or notrace block can hold only sends, receives and control flow";

/** The part of a statement that a trace block would have to ignore, or could only take for an event of any kind. */
function foreignPart(statement: Statement): string | undefined {
  switch (statement.kind) {
    case "else":
    case "atomic":
    case "d_step":
      return `'${statement.kind}'`;
    case "send":
      return statement.sorted ? "'!!'" : undefined;
    case "receive":
      return statement.peek ? "'?<...>'" : statement.random ? "'??'" : undefined;
    case "condition":
      return statement.labels.length === 0 ? `'${statement.text}'` : undefined;
    case "declaration":
      return "a declaration after the first statement";
    default:
      return undefined;
  }
}

export function checkEvents({ statements }: Sequence, problems: Problems): void {
  const first = statements.findIndex(({ kind }) => kind !== "declaration");
  for (const statement of statementsWithin(first < 0 ? [] : statements.slice(first))) {
    const part = foreignPart(statement);
    if (part) problems.error(statement.span, `${ONLY_EVENTS}, and not ${part}`);
  }
}
