import type { ScalarType } from "../../../ir/expression";
import type { Declaration, Declarator, Initializer, MtypeDeclaration, Name, TypeName } from "../ast";
import { T } from "../lexemes/vocabulary";
import { ExpressionGrammar } from "./expressions";

export abstract class DeclarationGrammar extends ExpressionGrammar {
  protected readonly declaration = this.RULE("declaration", (): Declaration | MtypeDeclaration => {
    const start = this.position();
    const visibility = this.OPTION(() => this.take(0, T.Visibility).text as Declaration["visibility"]);
    const type = this.SUBRULE(this.typeName);
    return this.OR<Declaration | MtypeDeclaration>({
      ERR_MSG: "a name",
      DEF: [
        {
          ALT: () => {
            const declarators: Declarator[] = [];
            const DEF = (): number => declarators.push(this.declarator());
            this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF, ERR_MSG: "a name" });
            return { kind: "declaration", span: this.siteFrom(start), visibility, type, declarators };
          },
        },
        {
          GATE: () => type.kind === "scalar" && type.name === "mtype",
          ALT: () => {
            const names = this.mtypeNames();
            const subtype = type.kind === "scalar" ? type.subtype : undefined;
            return { kind: "mtype", span: this.siteFrom(start), subtype, names };
          },
        },
      ],
    });
  });

  private readonly typeName = this.RULE("typeName", (): TypeName => {
    const start = this.position();
    return this.OR<TypeName>({
      ERR_MSG: "a type",
      DEF: [
        {
          ALT: () => {
            const { text, span } = this.take(0, T.ScalarType);
            return { kind: "scalar", span, name: text as ScalarType["name"] };
          },
        },
        {
          ALT: () => {
            this.CONSUME(T.Mtype);
            const subtype = this.OPTION(() => {
              this.CONSUME(T.Colon);
              return this.name(0);
            });
            return { kind: "scalar", span: this.spanFrom(start), name: "mtype", subtype };
          },
        },
        {
          ALT: () => {
            const name = this.name(0, T.TypedefName);
            return { kind: "named", span: name.span, name };
          },
        },
      ],
    });
  });

  /** Declarations with separators between them: the fields of a typedef, or the parameters of a proctype. */
  protected readonly declarationList = this.RULE("declarationList", (): Declaration[] => {
    const list: Declaration[] = [];
    this.AT_LEAST_ONE({
      ERR_MSG: "a type",
      DEF: () => {
        const start = this.position();
        const declaration = this.SUBRULE(this.declaration);
        if (declaration.kind === "declaration") list.push(declaration);
        else this.ACTION(() => this.complain(start, "mtype names are declared at the top level of the model"));
        this.ACTION(() => {
          if (!this.isSeparated() && !this.nextIs(T.CloseBrace) && !this.nextIs(T.CloseRound)) this.unexpected("';'");
        });
        this.MANY(() => this.CONSUME(T.Separator));
      },
    });
    return list;
  });

  /** Whether a separator comes next, or none is needed: SPIN supplies one after a closing brace and after `else`. */
  protected isSeparated(): boolean {
    const last = this.lexemes[this.position() - 1].text;
    return last === "}" || last === "else" || [T.Semicolon, T.Arrow, T.LineEnd].some((type) => this.nextIs(type));
  }

  /** The `=` is optional, and so are the commas. */
  private mtypeNames(): Name[] {
    const names: Name[] = [];
    this.OPTION1(() => this.CONSUME1(T.Assign));
    this.CONSUME1(T.OpenBrace);
    this.AT_LEAST_ONE({
      ERR_MSG: "a name",
      DEF: () => {
        names.push(this.name(1));
        this.MANY(() => this.CONSUME1(T.Comma));
      },
    });
    this.CONSUME1(T.CloseBrace);
    return names;
  }

  private declarator(): Declarator {
    const start = this.position();
    const name = this.name(0);
    const length = this.OPTION2(() => this.index(1));
    const width = this.OPTION3(() => {
      this.CONSUME(T.Colon);
      return this.SUBRULE2(this.expression);
    });
    const initializer = this.OPTION4(() => {
      this.CONSUME(T.Assign);
      return this.initializer();
    });
    return { span: this.spanFrom(start), name, length, width, initializer };
  }

  private initializer(): Initializer {
    const start = this.position();
    return this.OR1<Initializer>({
      ERR_MSG: "a value",
      DEF: [
        {
          ALT: () => {
            const value = this.SUBRULE3(this.expression);
            return { kind: "value", span: this.spanFrom(start), value };
          },
        },
        {
          ALT: () => {
            this.CONSUME2(T.OpenBrace);
            const values = this.SUBRULE(this.expressionList);
            this.CONSUME2(T.CloseBrace);
            return { kind: "list", span: this.spanFrom(start), values };
          },
        },
        {
          ALT: () => {
            const capacity = this.index(4);
            const fields: TypeName[] = [];
            this.CONSUME(T.Of);
            this.CONSUME3(T.OpenBrace);
            const DEF = (): number => fields.push(this.SUBRULE1(this.typeName));
            this.AT_LEAST_ONE_SEP1({ SEP: T.Comma, DEF, ERR_MSG: "a type" });
            this.CONSUME3(T.CloseBrace);
            return { kind: "channel", span: this.spanFrom(start), capacity, fields };
          },
        },
      ],
    });
  }
}
