export interface IntegerType {
  readonly bits: number;
  readonly signed: boolean;
}

export interface ScalarType extends IntegerType {
  readonly name: "bit" | "bool" | "byte" | "pid" | "short" | "int" | "unsigned" | "mtype" | "chan";
  /** For `mtype:fruit`, "fruit". */
  readonly subtype?: string;
}

/**
 * A scalar or an array of scalars. Structures are flattened into one variable per leaf field, so
 * `Row grid[2]` with `Cell cell[3]` and `byte v` is one variable with the path grid[2].cell[3].v.
 */
export interface Variable {
  /** Unique in the model, counting from 0. */
  readonly id: number;
  readonly path: readonly PathSegment[];
  /** The lengths of the path's arrays, outermost first. Elements are numbered in row-major order. */
  readonly dimensions: readonly number[];
  readonly type: ScalarType;
  readonly scope: "global" | "local";
  /** Declared `hidden`. It leaves the state only if no later step can read it. */
  readonly hidden: boolean;
}

export interface PathSegment {
  readonly name: string;
  readonly length?: number;
}

/** One element of a variable: one index for each dimension, each checked against its own bound. */
export interface Reference {
  readonly variable: Variable;
  readonly indices: readonly Expression[];
}

export type UnaryOperator = "!" | "-" | "~";
export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>";
export type BinaryOperator = ArithmeticOperator | "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||";

export type ReceiveField =
  | { readonly kind: "match"; readonly value: Expression }
  | { readonly kind: "store"; readonly target: Reference }
  | { readonly kind: "ignore" };

/** 32-bit signed and free of side effects. A channel's value is its number, from 1; 0 is an unset channel. */
export type Expression =
  /** `name` is the mtype name that it was written as, `computedFrom` those that were folded into it. No step reads them. */
  | {
      readonly kind: "constant";
      readonly value: number;
      readonly name?: string;
      readonly computedFrom?: readonly string[];
    }
  | { readonly kind: "read"; readonly reference: Reference }
  | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Expression }
  | {
      readonly kind: "binary";
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
  | {
      readonly kind: "conditional";
      readonly condition: Expression;
      readonly whenTrue: Expression;
      readonly whenFalse: Expression;
    }
  | {
      readonly kind: "channelStatus";
      readonly query: "len" | "empty" | "nempty" | "full" | "nfull";
      readonly channel: Expression;
    }
  /** `c?[...]`, or `c??[...]` if `random`. Only the `match` fields matter. */
  | {
      readonly kind: "poll";
      readonly channel: Expression;
      readonly fields: readonly ReceiveField[];
      readonly random: boolean;
    }
  /** A field of a buffered channel's message, counted from the oldest; 0 if there is none. Only refinement asks. */
  | { readonly kind: "messageField"; readonly channel: Expression; readonly message: number; readonly field: number }
  /**
   * `_pid`, `_nr_pr`, `_last` and `timeout`. Only the check `acceptance` reads "acceptParity", a bit that changes with
   * each step that comes to an accept label inside an atomic sequence or d_step, where no state would show it, and
   * "diverged", which is true once a step has gone on for ever.
   */
  | {
      readonly kind: "system";
      readonly value: "pid" | "processCount" | "last" | "timeout" | "acceptParity" | "diverged";
    }
  /** Whether some process, or the trace block, is at a label of this kind: `np_` is the negation of "progress". */
  | { readonly kind: "anyProcessAt"; readonly mark: "accept" | "progress" }
  /** `enabled(pid)`, `pc_value(pid)` and `get_priority(pid)`; 0 if there is no such process. `enabled(_pid)` is an error. */
  | { readonly kind: "processQuery"; readonly query: "enabled" | "location" | "priority"; readonly pid: Expression }
  /** `P[pid]@label`. Without a pid, the live instance of the type with the lowest pid; false if there is none. */
  | {
      readonly kind: "remoteLabel";
      readonly processType: number;
      readonly pid?: Expression;
      readonly locations: readonly number[];
    }
  /** `P[pid]:variable`, chosen like `remoteLabel`; 0 if there is none. The indices belong to the reader. */
  | {
      readonly kind: "remoteRead";
      readonly processType: number;
      readonly pid?: Expression;
      readonly reference: Reference;
    };

export function constant(value: number): Expression {
  return { kind: "constant", value };
}

export function elementCount(variable: Variable): number {
  return variable.dimensions.reduce((count, length) => count * length, 1);
}

export function elementReference(variable: Variable, element: number): Reference {
  let stride = elementCount(variable);
  const indices = variable.dimensions.map((length) => {
    stride /= length;
    return constant(Math.floor(element / stride) % length);
  });
  return { variable, indices };
}

/** The element as the model would write it, such as `grid[1].cell[0].v`. */
export function elementName(variable: Variable, element: number): string {
  let stride = elementCount(variable);
  const segments = variable.path.map(({ name, length }) => {
    if (length === undefined) return name;
    stride /= length;
    return `${name}[${Math.floor(element / stride) % length}]`;
  });
  return segments.join(".");
}

/** The value that a variable of this type holds after `value` is stored in it. */
export function truncate(value: number, { bits, signed }: IntegerType): number {
  const spare = 32 - bits;
  return signed ? (value << spare) >> spare : (value << spare) >>> spare;
}

export function isTimeout(expression: Expression): boolean {
  return expression.kind === "system" && expression.value === "timeout";
}

export function isLast(expression: Expression): boolean {
  return expression.kind === "system" && expression.value === "last";
}
