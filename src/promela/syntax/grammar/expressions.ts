import { unquote } from "../../preprocess/token";
import type { BoundName, Expression, Name, ReceiveArgument, VariablePath } from "../ast";
import { NAMED_CONSTANTS, T } from "../lexemes/vocabulary";
import { GrammarBase } from "./base";
import { type Operand, OperatorStack } from "./operator-stack";

type Of<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

/** Expressions, and formulas too: they differ only in which lexemes have been marked as operators. */
export abstract class ExpressionGrammar extends GrammarBase {
  protected parts: Map<Expression, Operand> | undefined;
  /** The greatest height among the expressions read inside the current operand. */
  private innerHeight = 0;

  protected readonly expression = this.RULE("expression", (): Expression => {
    const stack = new OperatorStack({ lexemes: this.lexemes, problems: this.problems, parts: this.parts });
    const outerHeight = this.innerHeight;
    const operand = (occurrence: number): void => {
      this.many(occurrence, () => {
        this.take(occurrence, T.Prefix);
        const at = this.position() - 1;
        const bound = this.option(occurrence, () => this.subrule(occurrence, this.boundName));
        this.ACTION(() => (bound ? stack.pushQuantifier(at, bound) : stack.pushPrefix(at)));
      });
      const first = this.position();
      this.innerHeight = 0;
      const expression = this.subrule(occurrence, this.primary);
      this.ACTION(() => stack.pushOperand({ expression, first, last: this.position() - 1, height: this.innerHeight }));
    };
    operand(1);
    this.MANY(() => {
      this.CONSUME(T.Infix);
      this.ACTION(() => stack.pushInfix(this.position() - 1));
      operand(2);
    });
    return this.ACTION(() => {
      const { expression, height } = stack.finish();
      this.innerHeight = Math.max(outerHeight, height);
      return expression;
    });
  });

  protected readonly expressionList = this.RULE("expressionList", (): Expression[] => {
    const list: Expression[] = [];
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      DEF: () => list.push(this.SUBRULE(this.expression)),
      ERR_MSG: "an expression",
    });
    return list;
  });

  private readonly primary = this.RULE("primary", (): Expression => this.OR(this.primaries));

  private readonly primaries = {
    ERR_MSG: "an expression",
    DEF: [
      { ALT: (): Expression => this.reference() },
      { ALT: (): Expression => this.constant(0) },
      { ALT: (): Expression => this.bracketed() },
      { ALT: (): Expression => this.systemValue() },
      { ALT: (): Expression => this.channelStatus() },
      { ALT: (): Expression => this.processQuery() },
      { ALT: (): Expression => this.run() },
      { ALT: (): Expression => this.count() },
      { ALT: (): Expression => this.quantifiedUntil() },
    ],
  };

  private readonly boundName = this.RULE("boundName", (): BoundName => {
    this.CONSUME(T.RangeStart);
    const name = this.name(0);
    this.CONSUME(T.RangeColon);
    const from = this.SUBRULE(this.expression);
    this.CONSUME(T.Range);
    const to = this.SUBRULE1(this.expression);
    this.CONSUME(T.RangeEnd);
    return { name, from, to };
  });

  protected readonly path = this.RULE("path", (): VariablePath => {
    const start = this.position();
    const segment = (occurrence: number): VariablePath["segments"][number] => ({
      name: this.name(occurrence),
      index: this.option(occurrence, () => this.index(occurrence)),
    });
    const segments = [segment(1)];
    this.MANY(() => {
      this.CONSUME(T.Dot);
      segments.push(segment(2));
    });
    return { kind: "path", span: this.spanFrom(start), segments };
  });

  /** SPIN allows brackets around any tail of the list, and takes `a(b, c)` for `a, b, c`. */
  protected readonly receiveArguments = this.RULE("receiveArguments", (): ReceiveArgument[] => {
    const parts: (ReceiveArgument | ReceiveArgument[])[] = [];
    const tail = (occurrence: number): void => {
      this.take(occurrence, T.OpenRound);
      parts.push(this.subrule(occurrence, this.receiveArguments));
      this.take(occurrence, T.CloseRound);
    };
    const wanted = "a variable, a constant or eval(...)";
    const argument = [
      { ALT: () => parts.push(this.SUBRULE(this.path)) },
      { ALT: () => parts.push(this.matchArgument()) },
      { ALT: () => tail(1) },
    ];
    this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => this.OR({ DEF: argument, ERR_MSG: wanted }), ERR_MSG: wanted });
    this.OPTION(() => tail(2));
    return parts.flat();
  });

  protected index(occurrence: number): Expression {
    this.take(occurrence, T.OpenSquare);
    const index = this.subrule(occurrence, this.expression);
    this.take(occurrence, T.CloseSquare);
    return index;
  }

  protected inRoundBrackets<Result>(occurrence: number, inside: () => Result): Result {
    this.take(occurrence, T.OpenRound);
    const result = inside();
    this.take(occurrence, T.CloseRound);
    return result;
  }

  protected priority(occurrence: number): Expression | undefined {
    return this.option(occurrence, () => {
      this.take(occurrence, T.Priority);
      return this.constant(occurrence);
    });
  }

  private constant(occurrence: number): Expression {
    const { text, span, tokenType } = this.take(occurrence, T.Constant);
    return this.ACTION(() => {
      if (tokenType !== T.Number)
        return { kind: "number", span, value: NAMED_CONSTANTS[text] ?? unquote(text).charCodeAt(0) };
      // SPIN reads a number into a C long, which saturates, and keeps the low 32 bits.
      const value =
        Number(text) >= 2 ** 63 ? 0xffff_ffff : text.length < 10 ? Number(text) : Number(BigInt(text) & 0xffff_ffffn);
      if (value !== Number(text))
        this.problems.warn(span, `this number does not fit in 32 bits, and is read as ${value | 0}`);
      return { kind: "number", span, value };
    });
  }

  private matchArgument(): ReceiveArgument {
    const start = this.position();
    const value = this.OR1<Expression>([
      { ALT: () => this.constant(1) },
      {
        ALT: () => {
          this.CONSUME(T.Minus);
          const operand = this.constant(2);
          return { kind: "unary", span: this.spanFrom(start), operator: "-", operand };
        },
      },
      {
        ALT: () => {
          this.CONSUME(T.Eval);
          return this.inRoundBrackets(3, () => this.SUBRULE(this.expression));
        },
      },
    ]);
    return { kind: "match", span: this.spanFrom(start), value };
  }

  /** A variable, a poll of a channel, or a remote reference. */
  private reference(): Expression {
    const start = this.position();
    const path = this.SUBRULE(this.path);
    const remote = (): { process: Name; pid?: Expression } => {
      if (path.segments.length > 1) this.complain(start, "a remote reference starts with the name of a proctype");
      return { process: path.segments[0].name, pid: path.segments[0].index };
    };
    const poll = this.OPTION1({
      GATE: () => this.nextIs(T.OpenSquare, 2),
      DEF: (): Expression => {
        const random = this.take(0, T.Receive).text === "??";
        this.CONSUME(T.OpenSquare);
        const fields = this.SUBRULE(this.receiveArguments);
        this.CONSUME(T.CloseSquare);
        return { kind: "poll", span: this.spanFrom(start), channel: path, fields, random };
      },
    });
    const label = this.OPTION2((): Expression => {
      this.CONSUME(T.At);
      const name = this.name(1);
      return this.ACTION(() => ({ kind: "remoteLabel", span: this.spanFrom(start), ...remote(), label: name }));
    });
    const read = this.OPTION3((): Expression => {
      this.CONSUME(T.RemoteColon);
      const variable = this.SUBRULE1(this.path);
      return this.ACTION(() => ({ kind: "remoteRead", span: this.spanFrom(start), ...remote(), variable }));
    });
    if (Number(!!poll) + Number(!!label) + Number(!!read) > 1) this.ACTION(() => this.unexpected("an operator"));
    return poll ?? label ?? read ?? path;
  }

  /** `(e)` or `(c -> a : b)`. */
  private bracketed(): Expression {
    const start = this.position();
    this.CONSUME(T.OpenRound);
    const inner = this.SUBRULE(this.expression);
    const afterArrow = this.OPTION4(() => {
      this.CONSUME(T.Arrow);
      return this.SUBRULE1(this.expression);
    });
    const whenFalse = this.OPTION5(() => {
      // In a formula the arrow has already been read, as an implication.
      const hasArrow = afterArrow || (inner.kind === "temporalBinary" && inner.operator === "implies");
      if (!hasArrow) this.unexpected("')'");
      this.CONSUME(T.Colon);
      return this.SUBRULE2(this.expression);
    });
    if (afterArrow && !whenFalse) this.unexpected("the ':' of a conditional expression, (test -> a : b)");
    this.CONSUME(T.CloseRound);
    if (!whenFalse) return inner;
    const { left, right } = afterArrow ? { left: inner, right: afterArrow } : (inner as Of<"temporalBinary">);
    return { kind: "conditional", span: this.spanFrom(start), condition: left, whenTrue: right, whenFalse };
  }

  private systemValue(): Expression {
    const name = this.name(0, T.SystemValue);
    return { kind: "path", span: name.span, segments: [{ name }] };
  }

  private channelStatus(): Expression {
    const start = this.position();
    const query = this.take(0, T.ChannelQuery).text as Of<"channelStatus">["query"];
    const channel = this.inRoundBrackets(1, () => this.SUBRULE2(this.path));
    return { kind: "channelStatus", span: this.spanFrom(start), query, channel };
  }

  private processQuery(): Expression {
    const start = this.position();
    const query = this.take(0, T.ProcessQuery).text as Of<"processQuery">["query"];
    const pid = this.inRoundBrackets(2, () => this.SUBRULE3(this.expression));
    return { kind: "processQuery", span: this.spanFrom(start), query, pid };
  }

  private run(): Expression {
    const start = this.position();
    this.CONSUME(T.Run);
    const process = this.name(2);
    const values = this.inRoundBrackets(3, () => this.OPTION6(() => this.SUBRULE(this.expressionList)));
    const priority = this.priority(9);
    return { kind: "run", span: this.spanFrom(start), process, arguments: values ?? [], priority };
  }

  private count(): Expression {
    const start = this.position();
    this.CONSUME(T.Count);
    const bound = this.SUBRULE(this.boundName);
    const body = this.inRoundBrackets(5, () => this.SUBRULE6(this.expression));
    return { kind: "quantified", span: this.spanFrom(start), quantifier: "count", ...bound, body };
  }

  /** `A[p U q]` and `E[p U q]`, with either kind of bracket. */
  private quantifiedUntil(): Expression {
    const start = this.position();
    const operator = this.take(0, T.PathQuantifier).text === "A" ? "AU" : "EU";
    this.OR1([{ ALT: () => this.CONSUME4(T.OpenSquare) }, { ALT: () => this.CONSUME4(T.OpenRound) }]);
    const left = this.SUBRULE4(this.expression);
    this.CONSUME(T.PathUntil);
    const right = this.SUBRULE5(this.expression);
    const closers = [{ ALT: () => this.CONSUME4(T.CloseSquare) }, { ALT: () => this.CONSUME4(T.CloseRound) }];
    this.OR2({ DEF: closers, ERR_MSG: "the closing bracket" });
    return { kind: "temporalBinary", span: this.spanFrom(start), operator, left, right };
  }
}
