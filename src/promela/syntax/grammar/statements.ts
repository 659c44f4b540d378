import type { Name, Sequence, Statement } from "../ast";
import { isCloser } from "../lexemes/brackets";
import type { Lexeme } from "../lexemes/lexeme";
import { T } from "../lexemes/vocabulary";
import { ActionGrammar, type Bare, type ReturnTarget } from "./actions";

const SEPARATORS = new Set([T.Semicolon, T.Arrow, T.LineEnd]);

/** Sequences, and the statements that hold them. */
export abstract class StatementGrammar extends ActionGrammar {
  /** Reads up to, and not including, the `}`, `::`, `fi` or `od` that ends it. */
  private readonly sequence = this.RULE("sequence", (): Sequence => {
    const statements: Statement[] = [];
    const opener = this.lexemes[this.position()]?.enclosing;
    const endsHere = (next: Lexeme): boolean =>
      next.enclosing === opener && (isCloser(next) || (next.tokenType === T.Option && opener?.text !== "{"));
    const atEnd = (): boolean => this.position() >= this.lexemes.length || endsHere(this.lexemes[this.position()]);
    const readStep = (): void => {
      statements.push(this.SUBRULE(this.step));
      this.ACTION(() => atEnd() || this.isSeparated() || this.endsInSelect(statements) || this.unexpected("';'"));
    };
    const canResume = (next: Lexeme): boolean =>
      endsHere(next) || (next.enclosing === opener && SEPARATORS.has(next.tokenType));
    // Not `AT_LEAST_ONE`, which would end the sequence at a lexeme that starts no statement: that is a mistake.
    do {
      if (statements.length === 0 && this.lexemes.length > 0 && atEnd()) this.complainOfEmptiness();
      else this.recovering(readStep, canResume);
      this.MANY(() => this.CONSUME(T.Separator));
    } while (!atEnd());
    return { statements, end: this.lexemes[this.position()]?.site };
  });

  private readonly step = this.RULE("step", (): Statement => {
    const labels = this.labels(1);
    const start = this.position();
    const main = this.SUBRULE(this.statement, { ARGS: [labels] });
    const guarded = this.OPTION((): Statement => {
      this.CONSUME(T.Unless);
      const escapeSequence = this.SUBRULE1(this.statement, { ARGS: [this.labels(2)] });
      const span = this.siteFrom(start);
      return { kind: "unless", span, text: main.text, labels, main: { ...main, labels: [] }, escape: escapeSequence };
    });
    return guarded ?? main;
  });

  private readonly statement = this.RULE("statement", (labels: readonly Name[]): Statement => {
    const start = this.position();
    const skip = this.ACTION(() => this.skipAfter(labels));
    if (skip && !this.RECORDING_PHASE) return skip;
    const bare = this.OR(this.statements);
    return this.ACTION(() => {
      if (labels.length > 0 && bare.kind === "declaration") {
        this.complain(start, "a label cannot stand before a declaration; put 'skip;' between them");
      }
      return Object.assign(bare, { span: this.siteFrom(start), text: bare.text ?? this.textFrom(start), labels });
    });
  });

  private readonly statements = {
    ERR_MSG: "a statement",
    DEF: [
      { ALT: (): Bare => this.SUBRULE(this.action) },
      { ALT: (): Bare => this.SUBRULE(this.declaration) },
      { ALT: (): Bare => this.selection("if") },
      { ALT: (): Bare => this.selection("do") },
      { ALT: (): Bare => ({ kind: "block", text: "{ ... }", body: this.SUBRULE1(this.body) }) },
      { ALT: (): Bare => this.indivisible() },
      { ALT: (): Bare => this.for() },
      { ALT: (): Bare => this.inlineCall(2) },
    ],
  };

  protected readonly body = this.RULE("body", (): Sequence => {
    this.CONSUME(T.OpenBrace);
    const sequence = this.SUBRULE(this.sequence);
    this.CONSUME(T.CloseBrace);
    return sequence;
  });

  protected inlineCall(occurrence: number, target?: ReturnTarget): Bare {
    const { text } = this.take(0, T.InlineCall);
    const outer = this.returnTarget;
    this.returnTarget = target;
    try {
      return {
        kind: "inline",
        text: target ? `${target.text} ${text}` : text,
        body: this.subrule(occurrence, this.body),
      };
    } finally {
      this.returnTarget = outer;
    }
  }

  private labels(occurrence: number): Name[] {
    const labels: Name[] = [];
    this.many(occurrence, {
      GATE: () => this.nextIs(T.Colon, 2),
      DEF: () => {
        labels.push(this.name(occurrence));
        this.take(occurrence, T.Colon);
      },
    });
    return labels;
  }

  /** Labels that no statement follows stand on a `skip`. */
  private skipAfter(labels: readonly Name[]): Statement | undefined {
    const next = this.lexemes[this.position()];
    if (labels.length === 0 || !next) return undefined;
    if (!isCloser(next) && next.tokenType !== T.Option && !SEPARATORS.has(next.tokenType)) return undefined;
    const span = this.siteFrom(this.position() - 2);
    return { kind: "condition", span, text: "skip", labels, condition: { kind: "number", span, value: 1 } };
  }

  /** SPIN rewrites some `select` statements as text that ends in a separator, so none is needed after them. */
  private endsInSelect(statements: readonly Statement[]): boolean {
    return statements.at(-1)?.kind === "select";
  }

  private complainOfEmptiness(): void {
    const at = this.position() - 1;
    const what = this.lexemes[at].text === "::" ? "an option" : "a body";
    this.complain(at, `${what} needs at least one statement; 'skip' does nothing`);
  }

  private selection(kind: "if" | "do"): Bare {
    const [occurrence, opener, closer] = kind === "if" ? [1, T.If, T.Fi] : [2, T.Do, T.Od];
    const options: Sequence[] = [];
    this.CONSUME(opener);
    this.atLeastOne(occurrence, {
      ERR_MSG: `'::' to start an option of this '${kind}'`,
      DEF: () => {
        this.take(occurrence, T.Option);
        options.push(this.subrule(occurrence, this.sequence));
      },
    });
    this.CONSUME(closer);
    return { kind, text: kind, options };
  }

  private indivisible(): Bare {
    const kind = this.take(0, T.Indivisible).text as "atomic" | "d_step";
    return { kind, text: kind, body: this.SUBRULE3(this.body) };
  }

  private for(): Bare {
    const start = this.position();
    this.CONSUME(T.For);
    this.CONSUME(T.OpenRound);
    const counter = this.SUBRULE(this.path);
    const inCollection = () => {
      this.CONSUME(T.In);
      return { kind: "forIn", source: this.SUBRULE1(this.path) } as const;
    };
    const inRange = () => ({ kind: "forRange", ...this.range() }) as const;
    const over = this.OR1<ReturnType<typeof inCollection | typeof inRange>>({
      ERR_MSG: "':' or 'in'",
      DEF: [{ ALT: inCollection }, { ALT: inRange }],
    });
    this.CONSUME(T.CloseRound);
    const text = this.textFrom(start);
    this.MANY(() => this.CONSUME(T.Separator));
    return { ...over, text, counter, body: this.SUBRULE4(this.body) };
  }
}
