import type { Span } from "../../base/span";
import type { BinaryOperator, ScalarType, UnaryOperator } from "../../ir/expression";

/** A model as written, after macros and inlines are expanded. Names are not resolved and nothing is evaluated. */
export interface Program {
  /** In text order, except that formula blocks come last. */
  readonly items: readonly Item[];
  /** The names of all inlines' parameters. */
  readonly inlineParameters: ReadonlySet<string>;
  /** What the command line adds, each list in the order given. */
  readonly requested: {
    readonly ltl: readonly Formula[];
    readonly ctl: readonly Formula[];
    readonly expressions: readonly Formula[];
  };
}

export interface Name {
  readonly text: string;
  readonly span: Span;
}

export type Item = Declaration | MtypeDeclaration | Typedef | Proctype | Claim | FormulaBlock;

/** `mtype = { a, b }` or `mtype:fruit = { a, b }`. */
export interface MtypeDeclaration {
  readonly kind: "mtype";
  readonly span: Span;
  readonly subtype?: Name;
  readonly names: readonly Name[];
}

export interface Typedef {
  readonly kind: "typedef";
  readonly span: Span;
  readonly name: Name;
  readonly fields: readonly Declaration[];
}

/** `init` is an active proctype named "init". */
export interface Proctype {
  readonly kind: "proctype";
  readonly span: Span;
  readonly name: Name;
  /** The N of `active [N]`; the number 1 for a bare `active` and for `init`. */
  readonly active?: Expression;
  readonly deterministic: boolean;
  readonly parameters: readonly Declaration[];
  readonly priority?: Expression;
  readonly provided?: Expression;
  readonly body: Sequence;
}

export interface Claim {
  readonly kind: "never" | "trace" | "notrace";
  readonly span: Span;
  readonly name?: Name;
  readonly body: Sequence;
}

export interface FormulaBlock {
  readonly kind: "ltl" | "ctl";
  readonly span: Span;
  readonly name?: Name;
  readonly formula: Formula;
}

export interface Formula {
  readonly expression: Expression;
  /** As the user would recognise it, on one line. */
  readonly text: string;
  /** The same for the whole or for any operand of its operators. Undefined for a part that was not written. */
  readonly textOf: (part: Expression) => string | undefined;
}

export type TypeName = { readonly span: Span } & (
  | { readonly kind: "scalar"; readonly name: ScalarType["name"]; readonly subtype?: Name }
  | { readonly kind: "named"; readonly name: Name }
);

export interface Declaration {
  readonly kind: "declaration";
  readonly span: Span;
  readonly visibility?: "hidden" | "show" | "local";
  readonly type: TypeName;
  readonly declarators: readonly Declarator[];
}

export interface Declarator {
  readonly span: Span;
  readonly name: Name;
  /** `name[length]` */
  readonly length?: Expression;
  /** `unsigned name : width` */
  readonly width?: Expression;
  readonly initializer?: Initializer;
}

export type Initializer = { readonly span: Span } & (
  | { readonly kind: "value"; readonly value: Expression }
  | { readonly kind: "list"; readonly values: readonly Expression[] }
  | { readonly kind: "channel"; readonly capacity: Expression; readonly fields: readonly TypeName[] }
);

export interface Sequence {
  /** A label before the closing brace, `fi`, `od` or `::` arrives on an added `skip`. */
  readonly statements: readonly Statement[];
  /** The token that closes it: `}`, or for an option the next `::`, `fi` or `od`. */
  readonly end: Span;
}

/** `span` and `text` leave out the labels. A compound statement's text may be just its keyword. */
export type Statement = { readonly span: Span; readonly text: string; readonly labels: readonly Name[] } & (
  | Declaration
  | MtypeDeclaration
  /** `xr` and `xs` */
  | { readonly kind: "exclusive"; readonly direction: "send" | "receive"; readonly channels: readonly VariablePath[] }
  /** Also `skip`, as the number 1, and a bare `run`. */
  | { readonly kind: "condition"; readonly condition: Expression }
  | { readonly kind: "else" | "break" }
  | { readonly kind: "goto"; readonly label: Name }
  | { readonly kind: "assign"; readonly target: VariablePath; readonly value: Expression }
  /** `x++` and `x--` */
  | { readonly kind: "increment"; readonly target: VariablePath; readonly operator: "+" | "-" }
  | { readonly kind: "assert"; readonly condition: Expression }
  /** `format` has its escapes decoded. `printm(e)` is the format `%e`. */
  | { readonly kind: "print"; readonly format: string; readonly values: readonly Expression[] }
  /** `c!a(b, c)` arrives as `c!a, b, c`, and likewise for a receive. */
  | {
      readonly kind: "send";
      readonly channel: VariablePath;
      readonly values: readonly Expression[];
      readonly sorted: boolean;
    }
  | {
      readonly kind: "receive";
      readonly channel: VariablePath;
      readonly fields: readonly ReceiveArgument[];
      readonly random: boolean;
      readonly peek: boolean;
    }
  | { readonly kind: "setPriority"; readonly pid: Expression; readonly priority: Expression }
  | { readonly kind: "if" | "do"; readonly options: readonly Sequence[] }
  /** `inline` is the expanded body of an inline call, in which `return e` is already an assignment. */
  | { readonly kind: "block" | "inline" | "atomic" | "d_step"; readonly body: Sequence }
  /** Labels in front of the whole belong to this statement, not to `main`. */
  | { readonly kind: "unless"; readonly main: Statement; readonly escape: Statement }
  | {
      readonly kind: "forRange";
      readonly counter: VariablePath;
      readonly from: Expression;
      readonly to: Expression;
      readonly body: Sequence;
    }
  | { readonly kind: "forIn"; readonly counter: VariablePath; readonly source: VariablePath; readonly body: Sequence }
  | {
      readonly kind: "select";
      readonly target: VariablePath;
      readonly from: Expression;
      readonly to: Expression;
      /** Both bounds are bare digits after preprocessing, without even brackets. */
      readonly literalBounds: boolean;
    }
);

/** A `path` is a variable to store in, `_` or an mtype name. A `match` is `eval(e)` or a signed constant. */
export type ReceiveArgument =
  VariablePath | { readonly kind: "match"; readonly span: Span; readonly value: Expression };

/**
 * `a[i].b.c[j]`. Also every other bare name: mtype names, `_`, `_pid`, `_nr_pr`, `_last`, `_priority`,
 * `timeout` and `np_`.
 */
export interface VariablePath {
  readonly kind: "path";
  readonly span: Span;
  readonly segments: readonly { readonly name: Name; readonly index?: Expression }[];
}

export type TemporalUnaryOperator =
  | ("next" | "always" | "eventually" | "previously" | "historically" | "once")
  | ("AX" | "EX" | "AF" | "EF" | "AG" | "EG");

export type TemporalBinaryOperator = "implies" | "iff" | "until" | "weakUntil" | "release" | "since" | "AU" | "EU";

export type Quantifier = "forall" | "exists" | "count";

export interface BoundName {
  readonly name: Name;
  readonly from: Expression;
  readonly to: Expression;
}

/** Brackets leave no node. In a formula `!`, `&&` and `||` are the ordinary operators. */
export type Expression = { readonly span: Span } & (
  | VariablePath
  /** Also a character, `true`, `false` and `skip`. Never negative: `-1` is a unary minus. */
  | { readonly kind: "number"; readonly value: number }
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
      readonly channel: VariablePath;
    }
  | {
      readonly kind: "poll";
      readonly channel: VariablePath;
      readonly fields: readonly ReceiveArgument[];
      readonly random: boolean;
    }
  | {
      readonly kind: "run";
      readonly process: Name;
      readonly arguments: readonly Expression[];
      readonly priority?: Expression;
    }
  | { readonly kind: "processQuery"; readonly query: "enabled" | "pc_value" | "get_priority"; readonly pid: Expression }
  | { readonly kind: "remoteLabel"; readonly process: Name; readonly pid?: Expression; readonly label: Name }
  | { readonly kind: "remoteRead"; readonly process: Name; readonly pid?: Expression; readonly variable: VariablePath }
  /** `forall (name : from .. to) body` and its like. */
  | ({ readonly kind: "quantified"; readonly quantifier: Quantifier; readonly body: Expression } & BoundName)
  | { readonly kind: "temporalUnary"; readonly operator: TemporalUnaryOperator; readonly operand: Expression }
  | {
      readonly kind: "temporalBinary";
      readonly operator: TemporalBinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
);
