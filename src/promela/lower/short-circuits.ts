import type { Expression } from "../../ir/expression";
import { someExpression } from "../../ir/traverse";
import type * as ast from "../syntax/ast";
import { children, connective } from "../syntax/formula";
import type { Context } from "./context";
import { lowerExpression } from "./expressions";

/** Whether this operation itself, whatever its operands do, could be a run-time error. */
function canFail(operation: Expression): boolean {
  switch (operation.kind) {
    case "read":
    case "remoteRead": {
      const { indices, variable } = operation.reference;
      return indices.some((index, axis) => index.kind !== "constant" || index.value >>> 0 >= variable.dimensions[axis]);
    }
    case "binary": {
      const { operator, right } = operation;
      return (operator === "/" || operator === "%") && (right.kind !== "constant" || right.value === 0);
    }
    default:
      return operation.kind === "poll" || operation.kind === "channelStatus";
  }
}

const SHORT_CIRCUITS: readonly string[] = ["and", "or", "implies"];
const BOOLEAN: readonly string[] = [...SHORT_CIRCUITS, "not", "iff"];

type Chain = Extract<ast.Expression, { kind: "binary" }>;

interface Part {
  readonly node: ast.Expression;
  readonly isTemporal: boolean;
  readonly mayFail: boolean;
  /** For a temporal chain of `&&` or of `||`. */
  readonly sorted?: SortedChain;
}

/** A chain's operands with and without temporal operators, each joined in their order. */
interface SortedChain {
  readonly temporal?: Part;
  readonly plain?: Part;
}

function sortedIn({ operator }: Chain, part: Part): SortedChain {
  if (!part.isTemporal) return { plain: part };
  return part.sorted && part.node.kind === "binary" && part.node.operator === operator
    ? part.sorted
    : { temporal: part };
}

function withOperands(node: ast.Expression, [left, right]: readonly Part[]): ast.Expression {
  if ("operand" in node) return { ...node, operand: left.node };
  return "left" in node ? { ...node, left: left.node, right: right.node } : node;
}

/** Every atom is evaluated in every state, so `i < 3 && a[i] == 0` must be one atom to keep its short circuit. */
export class ShortCircuits {
  /** The parts that must each stay one atom. */
  readonly whole = new Set<ast.Expression>();
  /** The same formula, with `[]p && i < 3 && a[i]` regrouped as `[]p && (i < 3 && a[i])`. */
  readonly formula: ast.Expression;

  constructor(
    written: ast.Expression,
    private readonly context: Context,
  ) {
    this.formula = this.visit(written).node;
  }

  private visit(node: ast.Expression): Part {
    const kind = connective(node);
    if (!kind)
      return { node, isTemporal: false, mayFail: someExpression(lowerExpression(node, this.context), canFail) };
    const parts = children(node).map((child) => this.visit(child));
    const isTemporal = !BOOLEAN.includes(kind) || parts.some((part) => part.isTemporal);
    const mayFail = parts.some((part) => part.mayFail);
    if (!isTemporal) {
      if (SHORT_CIRCUITS.includes(kind) && parts[1].mayFail) this.whole.add(node);
      return { node, isTemporal, mayFail };
    }
    if (node.kind !== "binary") return { node: withOperands(node, parts), isTemporal, mayFail };
    const [left, right] = parts.map((part) => sortedIn(node, part));
    const temporal = this.join(node, left.temporal, right.temporal);
    const plain = this.join(node, left.plain, right.plain);
    const operands = temporal && plain && left.plain && right.plain?.mayFail ? [temporal, plain] : parts;
    return { node: withOperands(node, operands), isTemporal, mayFail, sorted: { temporal, plain } };
  }

  private join(chain: Chain, left: Part | undefined, right: Part | undefined): Part | undefined {
    if (!left || !right) return left ?? right;
    const node = withOperands(chain, [left, right]);
    if (!right.isTemporal && right.mayFail) this.whole.add(node);
    return { node, isTemporal: right.isTemporal, mayFail: left.mayFail || right.mayFail };
  }
}
