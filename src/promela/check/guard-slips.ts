import { checkpoint } from "../../base/limits";
import type { Problems } from "../../base/problems";
import type { Expression, Sequence, Statement } from "../syntax/ast";
import { expressionText } from "./expression-text";

/** The texts of the things that a guard compares. */
function comparedIn(test: Expression): string[] {
  if (test.kind === "path") return [expressionText(test)];
  if (test.kind === "unary") return comparedIn(test.operand);
  return test.kind === "binary" ? [...comparedIn(test.left), ...comparedIn(test.right)] : [];
}

const ARROW = /\s*--?>/y;

function followedByArrow({ span }: Statement): boolean {
  ARROW.lastIndex = span.end;
  return ARROW.test(span.file.text);
}

/**
 * `:: x = 1 -> ...` is a normal choice among other assignments. It is suspect where it makes an `else`
 * impossible, or where it is written like a guard and another option tests the same variable.
 */
export function checkGuards(options: readonly Sequence[], problems: Problems): void {
  const guards = options.flatMap(({ statements }) => statements.slice(0, 1));
  const hasElse = guards.some(({ kind }) => kind === "else");
  const tested = new Set(guards.flatMap((guard) => (guard.kind === "condition" ? comparedIn(guard.condition) : [])));
  for (const guard of guards) {
    checkpoint();
    if (guard.kind !== "assign" || guard.value.kind === "run") continue;
    if (!hasElse && !(followedByArrow(guard) && tested.has(expressionText(guard.target)))) continue;
    const effect = hasElse ? "so the 'else' is never taken" : "whatever the variable holds";
    problems.warn(guard.span, `this assignment is always executable, ${effect}; did you mean '==' for '='?`);
  }
}

const OWN_LABEL_POINT = new Set(["do", "forRange", "forIn", "select", "unless"]);

/** The first statement in braces shares its point with the brace, so a label there would mark nothing. */
export function checkOpeningLabel({ statements: [first] }: Sequence, problems: Problems): void {
  if (!first?.labels[0] || OWN_LABEL_POINT.has(first.kind)) return;
  const [{ span, text }] = first.labels;
  problems.error(
    span,
    `a label cannot open a block or an inline; put '${text}:' in front of it, or 'skip;' before the label`,
  );
}
