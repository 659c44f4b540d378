import { unquote } from "../../preprocess/token";
import type { Expression, Statement, VariablePath } from "../ast";
import { T } from "../lexemes/vocabulary";
import { DeclarationGrammar } from "./declarations";

type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

/** A statement before it is given its place and labels. Its text, unless given here, is all that was read. */
export type Bare = Without<Statement, "span" | "text" | "labels"> & { readonly text?: string };

/** The variable that an inline's `return` assigns to. */
export interface ReturnTarget {
  readonly path: VariablePath;
  /** Up to and with the `=`. */
  readonly text: string;
  readonly tokens: number;
}

/** The statements that hold no other statement. */
export abstract class ActionGrammar extends DeclarationGrammar {
  protected returnTarget: ReturnTarget | undefined;

  protected abstract inlineCall(occurrence: number, target?: ReturnTarget): Bare;

  protected readonly action = this.RULE("action", (): Bare => this.OR(this.actions));

  private readonly actions = [
    { ALT: (): Bare => this.expressionStatement() },
    { ALT: (): Bare => ({ kind: this.take(0, T.ElseOrBreak).text as "else" | "break" }) },
    { ALT: (): Bare => this.goto() },
    { ALT: (): Bare => this.assert() },
    { ALT: (): Bare => this.printf() },
    { ALT: (): Bare => this.printm() },
    { ALT: (): Bare => this.setPriority() },
    { ALT: (): Bare => this.select() },
    { ALT: (): Bare => this.exclusive() },
    { ALT: (): Bare => this.return() },
  ];

  /** A condition; or, if what follows shows that the expression was a variable, a statement about that variable. */
  private expressionStatement(): Bare {
    const start = this.position();
    const first = this.SUBRULE(this.expression);
    const variable = (): VariablePath =>
      this.ACTION(() => (first.kind === "path" ? first : this.unexpected("an operator or ';'")));
    const statement = this.OPTION(() =>
      this.OR1<Bare>([
        { ALT: () => this.assignment(variable(), start) },
        { ALT: () => this.send(variable()) },
        { ALT: () => this.receive(variable()) },
        {
          ALT: () => ({
            kind: "increment",
            target: variable(),
            operator: this.take(0, T.Step).text === "++" ? "+" : "-",
          }),
        },
      ]),
    );
    return statement ?? { kind: "condition", condition: first };
  }

  private assignment(target: VariablePath, start: number): Bare {
    this.CONSUME(T.Assign);
    return this.OR2<Bare>({
      ERR_MSG: "an expression",
      DEF: [
        { ALT: () => ({ kind: "assign", target, value: this.SUBRULE1(this.expression) }) },
        {
          ALT: () => this.inlineCall(0, { path: target, text: this.textFrom(start), tokens: this.position() - start }),
        },
      ],
    });
  }

  private send(channel: VariablePath): Bare {
    const sorted = this.take(0, T.Bang).text === "!!";
    const head = this.SUBRULE(this.expressionList);
    const tail = this.OPTION1({
      GATE: () => head.length === 1,
      DEF: () => this.inRoundBrackets(0, () => this.SUBRULE1(this.expressionList)),
    });
    return this.ACTION(() => ({ kind: "send", channel, values: tail ? head.concat(tail) : head, sorted }));
  }

  private receive(channel: VariablePath): Bare {
    const random = this.take(0, T.Receive).text === "??";
    const peek = this.OPTION2(() => this.CONSUME(T.Less)) !== undefined;
    const fields = this.SUBRULE(this.receiveArguments);
    if (peek) this.ACTION(() => this.nextIs(T.Greater) || this.unexpected("'>'"));
    this.OPTION3({ GATE: () => peek, DEF: () => this.CONSUME(T.Greater) });
    return { kind: "receive", channel, fields, random, peek };
  }

  private goto(): Bare {
    this.CONSUME(T.Goto);
    return { kind: "goto", label: this.name(0) };
  }

  private assert(): Bare {
    this.CONSUME(T.Assert);
    return { kind: "assert", condition: this.SUBRULE2(this.expression) };
  }

  private printf(): Bare {
    this.CONSUME(T.Printf);
    return this.inRoundBrackets(1, () => {
      const { text } = this.take(0, T.String);
      const values = this.OPTION4(() => {
        this.CONSUME(T.Comma);
        return this.SUBRULE2(this.expressionList);
      });
      return { kind: "print", format: this.ACTION(() => unquote(text)), values: values ?? [] };
    });
  }

  private printm(): Bare {
    this.CONSUME(T.Printm);
    return { kind: "print", format: "%e", values: [this.inRoundBrackets(2, () => this.SUBRULE3(this.expression))] };
  }

  private setPriority(): Bare {
    this.CONSUME(T.SetPriority);
    return this.inRoundBrackets(3, () => {
      const pid = this.SUBRULE4(this.expression);
      this.CONSUME1(T.Comma);
      return { kind: "setPriority", pid, priority: this.SUBRULE5(this.expression) };
    });
  }

  private select(): Bare {
    this.CONSUME(T.Select);
    return this.inRoundBrackets(4, () => {
      const target = this.SUBRULE(this.path);
      const literalBounds = this.nextIs(T.Number, 2) && this.nextIs(T.Number, 4) && this.nextIs(T.Range, 3);
      return { kind: "select", target, literalBounds: literalBounds && this.nextIs(T.CloseRound, 5), ...this.range() };
    });
  }

  /** `: from .. to` */
  protected range(): { readonly from: Expression; readonly to: Expression } {
    this.CONSUME(T.Colon);
    const from = this.SUBRULE6(this.expression);
    this.CONSUME(T.Range);
    return { from, to: this.SUBRULE7(this.expression) };
  }

  private exclusive(): Bare {
    const channels: VariablePath[] = [];
    const direction = this.take(0, T.Exclusive).text === "xs" ? "send" : "receive";
    this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => channels.push(this.SUBRULE1(this.path)), ERR_MSG: "a channel" });
    return { kind: "exclusive", direction, channels };
  }

  private return(): Bare {
    const keyword = this.position();
    this.CONSUME(T.Return);
    const value = this.SUBRULE8(this.expression);
    return this.ACTION(() => {
      const target = this.returnTarget;
      if (!target) {
        this.complain(keyword, "'return' belongs in an inline whose result is assigned, as in x = f()");
        return { kind: "condition", condition: value };
      }
      this.copiedTokens.spend(target.tokens, target.path.span, "assigning the result of this inline");
      return { kind: "assign", target: target.path, value, text: `${target.text} ${this.textFrom(keyword + 1)}` };
    });
  }
}
