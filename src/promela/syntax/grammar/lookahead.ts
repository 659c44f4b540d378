import {
  Alternation,
  type BaseParser,
  type IOrAlt,
  type IProduction,
  type IToken,
  LLkLookaheadStrategy,
  NonTerminal,
  Option,
  type OptionalProductionType,
  Repetition,
  RepetitionMandatory,
  RepetitionMandatoryWithSeparator,
  RepetitionWithSeparator,
  type Rule,
  Terminal,
} from "chevrotain";

const OPTIONAL_PRODUCTIONS = {
  Option,
  Repetition,
  RepetitionMandatory,
  RepetitionWithSeparator,
  RepetitionMandatoryWithSeparator,
};

type Composite = IProduction & { readonly idx?: number; readonly definition?: IProduction[] };

/**
 * Decides by one token, from plain FIRST sets. Chevrotain's own strategy decides the same, but works for any number
 * of tokens, and building it took most of the time needed to read a small model. Its validation is kept.
 */
export class FirstTokenLookahead extends LLkLookaheadStrategy {
  private readonly productions = new Map<Rule, Composite[]>();
  private readonly firstOfRule = new Map<Rule, Set<number>>();

  constructor() {
    super({ maxLookahead: 1 });
  }

  override buildLookaheadForAlternation(options: {
    prodOccurrence: number;
    rule: Rule;
  }): (this: BaseParser, alternatives?: IOrAlt<unknown>[]) => number | undefined {
    const choices = this.find(options.rule, Alternation, options.prodOccurrence);
    const choiceByType = new Map<number, number>();
    choices.forEach((choice, index) => {
      for (const type of this.first([choice])) choiceByType.set(type, index);
    });
    return function (alternatives) {
      const index = choiceByType.get(nextType(this));
      return index !== undefined && alternatives?.[index].GATE?.call(this) === false ? undefined : index;
    };
  }

  override buildLookaheadForOptional(options: {
    prodOccurrence: number;
    prodType: OptionalProductionType;
    rule: Rule;
  }): (this: BaseParser) => boolean {
    const first = this.first(this.find(options.rule, OPTIONAL_PRODUCTIONS[options.prodType], options.prodOccurrence));
    return function () {
      return first.has(nextType(this));
    };
  }

  /** What is inside the production of this class and occurrence. */
  private find(rule: Rule, type: abstract new (...values: never[]) => IProduction, occurrence: number): IProduction[] {
    const all = this.productions.get(rule) ?? descendants(rule, []);
    this.productions.set(rule, all);
    return all.find((production) => production.idx === occurrence && production instanceof type)?.definition ?? [];
  }

  /** The types that can start a sequence. No rule of the grammar can be empty, and no choice can. */
  private first(sequence: readonly Composite[], found = new Set<number>()): Set<number> {
    for (const production of sequence) {
      if (production instanceof Terminal) {
        const { tokenTypeIdx, categoryMatches } = production.terminalType;
        for (const type of [tokenTypeIdx as number, ...(categoryMatches ?? [])]) found.add(type);
      } else if (production instanceof NonTerminal) {
        const rule = production.referencedRule;
        const types = this.firstOfRule.get(rule) ?? this.first(rule.definition);
        this.firstOfRule.set(rule, types);
        for (const type of types) found.add(type);
      } else if (production instanceof Alternation) {
        for (const choice of production.definition) this.first([choice], found);
      } else this.first(production.definition ?? [], found);
      if (![Option, Repetition, RepetitionWithSeparator].some((optional) => production instanceof optional)) break;
    }
    return found;
  }
}

function descendants(production: Composite, found: Composite[]): Composite[] {
  found.push(production);
  if (production instanceof NonTerminal) return found;
  for (const child of production.definition ?? []) descendants(child, found);
  return found;
}

function nextType(parser: BaseParser): number {
  // `LA` is protected in Chevrotain's typings, although every lookahead function needs it.
  return (parser as unknown as { LA(ahead: number): IToken }).LA(1).tokenTypeIdx;
}
