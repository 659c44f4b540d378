import {
  EmbeddedActionsParser,
  type IParserErrorMessageProvider,
  type IToken,
  isRecognitionException,
  type TokenType,
} from "chevrotain";
import { checkpoint } from "../../../base/limits";
import { Problems } from "../../../base/problems";
import type { Span } from "../../../base/span";
import { Budget } from "../../budget";
import { MAX_EXPANDED_TOKENS } from "../../limits";
import { spell } from "../../preprocess/token";
import type { Name } from "../ast";
import { explain } from "../explain";
import { asWritten, joinSpans, type Lexeme, MAX_FAULTS, spanBetween } from "../lexemes/lexeme";
import { T, TOKEN_TYPES } from "../lexemes/vocabulary";
import { FirstTokenLookahead } from "./lookahead";

/** Chevrotain only says what it wanted, in a few words. `explain` makes the message. */
const EXPECTATIONS: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? "",
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildNotAllInputParsedMessage: () => "",
};

/** A mistake that an action finds, where Chevrotain's own exceptions are for those that the grammar finds. */
class Unexpected extends Error {}

/**
 * What the rules share: places, texts and recovery from mistakes. Chevrotain first runs every rule once, without
 * input, to record the grammar; these helpers are safe to call then, and any other action is wrapped in `ACTION`.
 */
export abstract class GrammarBase extends EmbeddedActionsParser {
  protected lexemes: readonly Lexeme[] = [];
  protected problems = new Problems();
  /** Counts the tokens that the tree repeats, which later passes read once for each use. */
  protected copiedTokens = new Budget(this.problems, MAX_EXPANDED_TOKENS, "tokens");
  private mistakes = 0;
  /** Chevrotain's index of the last lexeme consumed, which its typings leave out. */
  declare private currIdx: number;

  constructor(validate: boolean) {
    const lookaheadStrategy = new FirstTokenLookahead();
    super([...TOKEN_TYPES], {
      maxLookahead: 1,
      lookaheadStrategy,
      skipValidations: !validate,
      errorMessageProvider: EXPECTATIONS,
    });
  }

  /** Applies a rule to the whole of a text. Each mistake becomes the `fault` of a lexeme. */
  read<Result>(lexemes: readonly Lexeme[], problems: Problems, rule: () => Result): Result {
    // A copy, because Chevrotain appends its own end markers. It needs nothing of a token but its type.
    this.input = lexemes.slice() as unknown as IToken[];
    this.lexemes = lexemes;
    this.problems = problems;
    this.copiedTokens = new Budget(problems, MAX_EXPANDED_TOKENS, "tokens");
    this.mistakes = 0;
    return rule();
  }

  /** The index of the next lexeme. */
  protected position(): number {
    checkpoint();
    checkpoint();
    return this.currIdx + 1;
  }

  protected nextIs(type: TokenType, ahead = 1): boolean {
    return this.LA(ahead).tokenType === type;
  }

  protected take(occurrence: number, type: TokenType): Lexeme {
    return this.consume(occurrence, type) as unknown as Lexeme;
  }

  protected name(occurrence: number, type = T.Name): Name {
    const { text, span } = this.take(occurrence, type);
    return { text, span };
  }

  protected spanFrom(start: number): Span {
    return this.ACTION(() => spanBetween(this.lexemes[start], this.lexemes[this.currIdx]));
  }

  /** Unlike `spanFrom`, always in the inline's body and never at its call. */
  protected siteFrom(start: number): Span {
    return this.ACTION(() => joinSpans(this.lexemes[start].site, this.lexemes[this.currIdx].site));
  }

  protected textFrom(start: number): string {
    return spell(this.lexemes.slice(start, this.position()).map(asWritten));
  }

  /** Gives up on the current statement or item, because the next lexeme is not what it needs. */
  protected unexpected(wanted: string): never {
    throw new Unexpected(wanted);
  }

  /** Reports a mistake at a lexeme, and reads on. */
  protected complain(at: number, message: string, span = this.lexemes[at].span): void {
    this.lexemes[at].fault ??= { span, message };
  }

  /** After a mistake in `read`, skips to the first lexeme at which reading `canResume`. */
  protected recovering(read: () => void, canResume: (next: Lexeme) => boolean): void {
    const start = this.position();
    try {
      read();
    } catch (error) {
      if (!(error instanceof Unexpected || (error instanceof Error && isRecognitionException(error)))) throw error;
      const { length } = this.lexemes;
      const at = Math.min(this.position(), length - 1);
      const found = this.lexemes[at];
      const previous = this.lexemes[Math.max(at - 1, 0)];
      // A line end is not part of the text, so the lexeme before it carries the fault.
      const carrier = found.tokenType === T.LineEnd ? previous : found;
      const followsFromAnother = found.enclosing?.fault || previous.fault || found.fault;
      if (!followsFromAnother) carrier.fault = explain(this.lexemes, start, this.position(), error.message);
      // So many mistakes that more would not be shown: leave the rest unread.
      let next = ++this.mistakes > MAX_FAULTS ? length : Math.max(this.position(), start + 1);
      while (next < length && !canResume(this.lexemes[next])) next++;
      this.currIdx = Math.min(next, length) - 1;
    }
  }
}
