import type { IntegerType } from "../../ir/expression";
import { fullDomain } from "../../ir/intervals";
import type { Update } from "../../system/command";
import { binary, conditional, constant, isTest, joined, partsOf, type Term, unfailing, ZERO } from "../../system/term";
import { eventOf, type Statement } from "./statements";

function mayFail(term: Term): boolean {
  const isPlain = ["constant", "read", "unary", "binary", "conditional"].includes(term.kind);
  const divides = term.kind === "binary" && ["/", "%"].includes(term.operator);
  return (
    !isPlain || (divides && (term.right.kind !== "constant" || term.right.value === 0)) || partsOf(term).some(mayFail)
  );
}

/** Of an `int`, only the wrap of adding or subtracting a constant can still be told. */
function wraps(value: Term): Term {
  if (value.kind !== "binary" || value.right.kind !== "constant" || !["+", "-"].includes(value.operator)) return ZERO;
  const step = value.operator === "+" ? value.right.value : -value.right.value;
  return binary(step > 0 ? ">" : "<", value.left, constant(step > 0 ? 2 ** 31 - 1 - step : -(2 ** 31) - step));
}

/** Comparisons with constants, which bounds on the variables often decide before any code is generated. */
function isCut(value: Term, type: IntegerType): Term {
  if (isTest(value)) return ZERO;
  if (type.bits === 32) return wraps(value);
  const { low, high } = fullDomain(type);
  const given = value.kind === "read" ? fullDomain(value.variable.type) : { low: -Infinity, high: Infinity };
  const [below, above] = [binary("<", value, constant(low)), binary(">", value, constant(high))];
  return binary("||", given.low < low ? below : ZERO, given.high > high ? above : ZERO);
}

/**
 * Marks the event "cut" if one of the values does not fit its type. It must come before they are stored. Constants are
 * left to the front end, which warns of them whether or not they are reached.
 */
export function cutMarks(statement: Statement, stores: readonly (readonly [Term, IntegerType])[]): Update[] {
  if (statement.lowering.instances.model.net) return [];
  const tests = stores.flatMap(([value, type]) => (value.kind === "constant" ? [] : isCut(value, type)));
  const test = joined("||", tests);
  if (test === ZERO) return [];
  const event = conditional(
    mayFail(test) ? unfailing(test) : test,
    eventOf(statement, "cut"),
    eventOf(statement, "fitted"),
  );
  return [{ kind: "mark", event }];
}
