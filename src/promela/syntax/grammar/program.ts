import { spell } from "../../preprocess/token";
import type { Claim, Expression, Formula, FormulaBlock, Item, Proctype, Typedef } from "../ast";
import { TOP_LEVEL_ITEM } from "../explain";
import { startsTopLevelItem } from "../lexemes/brackets";
import type { Lexeme } from "../lexemes/lexeme";
import { T } from "../lexemes/vocabulary";
import type { Operand } from "./operator-stack";
import { StatementGrammar } from "./statements";

const TYPE_STARTS = new Set([T.ScalarType, T.Mtype, T.TypedefName, T.Visibility]);

/** Promela's grammar, from the top. With `validate`, Chevrotain checks it for ambiguities, which takes time. */
export class PromelaGrammar extends StatementGrammar {
  constructor(validate: boolean) {
    super(validate);
    this.performSelfAnalysis();
  }

  readonly program = this.RULE("program", (): Item[] => {
    const items: Item[] = [];
    const canResume = (next: Lexeme): boolean =>
      !next.enclosing && (startsTopLevelItem(next) || (next.afterLineEnd && TYPE_STARTS.has(next.tokenType)));
    const skipSeparators = (occurrence: number): void =>
      this.many(occurrence, () => this.take(occurrence, T.Separator));
    skipSeparators(1);
    while (this.position() < this.lexemes.length || this.RECORDING_PHASE) {
      this.recovering(() => items.push(this.SUBRULE(this.item)), canResume);
      skipSeparators(2);
      if (this.RECORDING_PHASE) break;
    }
    return items;
  });

  /** A formula or expression that is the whole input. */
  readonly wholeFormula = this.RULE("wholeFormula", (): Formula | undefined => {
    let formula: Formula | undefined;
    const read = (): void => {
      const whole = this.SUBRULE(this.formula);
      this.ACTION(() => this.position() === this.lexemes.length || this.unexpected("an operator"));
      formula = whole;
    };
    this.recovering(read, () => false);
    return formula;
  });

  private readonly item = this.RULE(
    "item",
    (): Item =>
      this.OR<Item>({
        ERR_MSG: TOP_LEVEL_ITEM,
        DEF: [
          { ALT: () => this.SUBRULE(this.declaration) },
          { ALT: () => this.proctype() },
          { ALT: () => this.init() },
          { ALT: () => this.claim() },
          { ALT: () => this.typedef() },
          { ALT: () => this.formulaBlock() },
        ],
      }),
  );

  private readonly formula = this.RULE("formula", (): Formula => {
    const { lexemes } = this;
    const start = this.position();
    const parts = new Map<Expression, Operand>();
    this.parts = parts;
    try {
      const expression = this.SUBRULE(this.expression);
      const text = this.textFrom(start);
      this.MANY(() => this.CONSUME(T.Separator));
      const textOf = (part: Expression): string | undefined => {
        const operand = parts.get(part);
        return operand && spell(lexemes.slice(operand.first, operand.last + 1));
      };
      return { expression, text, textOf };
    } finally {
      this.parts = undefined;
    }
  });

  private proctype(): Proctype {
    const start = this.position();
    const active = this.OPTION((): Expression => {
      const { span } = this.take(0, T.Active);
      return this.OPTION1(() => this.index(1)) ?? { kind: "number", span, value: 1 };
    });
    const deterministic = this.take(0, T.Proctype).text === "D_proctype";
    const name = this.name(0);
    const parameters = this.inRoundBrackets(0, () => {
      if (this.nextIs(T.Name)) this.unexpected("a type");
      return this.OPTION2(() => this.SUBRULE(this.declarationList)) ?? [];
    });
    const priority = this.priority(8);
    const provided = this.OPTION3(() => {
      this.CONSUME(T.Provided);
      return this.inRoundBrackets(1, () => this.SUBRULE(this.expression));
    });
    const body = this.SUBRULE(this.body);
    const span = this.spanFrom(start);
    return { kind: "proctype", span, name, active, deterministic, parameters, priority, provided, body };
  }

  private init(): Proctype {
    const start = this.position();
    const name = this.name(0, T.Init);
    const priority = this.priority(9);
    const body = this.SUBRULE1(this.body);
    const active: Expression = { kind: "number", span: name.span, value: 1 };
    const span = this.spanFrom(start);
    return { kind: "proctype", span, name, active, deterministic: false, parameters: [], priority, body };
  }

  private claim(): Claim {
    const start = this.position();
    const kind = this.take(0, T.Claim).text as Claim["kind"];
    const name = this.OPTION4({ GATE: () => kind === "never", DEF: () => this.name(1) });
    const body = this.SUBRULE2(this.body);
    return { kind, span: this.spanFrom(start), name, body };
  }

  private typedef(): Typedef {
    const start = this.position();
    this.CONSUME(T.Typedef);
    const name = this.name(2);
    this.CONSUME(T.OpenBrace);
    const fields = this.SUBRULE1(this.declarationList);
    this.CONSUME(T.CloseBrace);
    return { kind: "typedef", span: this.spanFrom(start), name, fields };
  }

  private formulaBlock(): FormulaBlock {
    const start = this.position();
    const kind = this.take(0, T.Logic).text as FormulaBlock["kind"];
    const name = this.OPTION5(() => this.name(3));
    this.CONSUME1(T.OpenBrace);
    const formula = this.SUBRULE(this.formula);
    this.ACTION(() => this.nextIs(T.CloseBrace) || this.unexpected("an operator"));
    this.CONSUME1(T.CloseBrace);
    return { kind, span: this.spanFrom(start), name, formula };
  }
}
