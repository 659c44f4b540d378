import { entry } from "../../base/memo";
import { Problems } from "../../base/problems";
import { type SourceFile, type Span, statementSpan } from "../../base/span";
import { type IncludeAccess, Preprocessor } from "../../promela/preprocess/preprocessor";
import type { Token } from "../../promela/preprocess/token";
import { expandInlines } from "../../promela/syntax/lexemes/inlines";
import { lexemesOf } from "../../promela/syntax/lexemes/lexeme";
import { type Definition, type Occurrence, Occurrences, Scope } from "./definitions";
import { Resolver } from "./resolve";
import { oneLine, type Reading, Walker, type Word } from "./walker";
import { WrittenText } from "./written-text";

/** An offset in a file's text, whose line ends are all `\n`. */
export interface Place {
  readonly path: string;
  readonly offset: number;
}

export interface IndexOptions extends IncludeAccess {
  readonly defines: readonly string[];
}

/**
 * Every name of a model, with what it means. The text is read twice. Expanded, as the parser sees it, it shows what
 * becomes of a macro's or an inline's arguments, and that reading is preferred. As written, it also has the macros
 * themselves and the branches that are not taken, and it can be read whatever mistakes it has.
 */
export class NameIndex {
  readonly occurrences = new Occurrences();
  readonly globals = new Scope();
  readonly written: WrittenText;
  private readonly scopes = new Map<Span, Scope>();
  private preprocessed: readonly Token[] = [];

  constructor(main: SourceFile, options: IndexOptions) {
    const { occurrences, globals, scopes } = this;
    this.written = new WrittenText(main, options, occurrences, globals);
    const { words, macros, macroBodies } = this.written;
    const written: Reading = { occurrences, globals, macros, uses: [], scopes };
    new Walker(written, words, globals).walk();
    for (const body of macroBodies) new Walker(written, body.words, body.scope).walk();

    const expanded: Reading = { occurrences, globals: new Scope(), macros: new Map(), uses: [] };
    new Walker(expanded, this.expand(main, options), expanded.globals).walk();
    for (const [name, definition] of expanded.globals.names) globals.names.set(name, definition);

    this.record(expanded, () => true);
    this.record(written, (span, scope) => scope.isPasted || !occurrences.find(span));
  }

  /** The token that the place is in or just after. A name is preferred to what touches it. */
  tokenAt(place: Place): Token | undefined {
    const tokens = this.tokensOf(place.path);
    const at = this.lastStartingBy(place);
    const touching = [tokens[at], tokens[at - 1]].filter((token) => token && token.end >= place.offset);
    return touching.find(({ kind }) => kind === "name") ?? touching.at(0);
  }

  occurrenceAt(place: Place): Occurrence | undefined {
    const token = this.tokenAt(place);
    return token && this.occurrences.find(token);
  }

  tokensOf(path: string): readonly Token[] {
    return this.written.tokens.get(path) ?? [];
  }

  /** The index in `tokensOf`, or -1. */
  lastStartingBy({ path, offset }: Place): number {
    return this.tokensOf(path).findLastIndex(({ start }) => start <= offset);
  }

  scopeAfter(token: Token | undefined): Scope {
    return (token && this.scopes.get(token)) ?? this.globals;
  }

  /** All that must keep one spelling with it: two locals belong together if one inline uses either. */
  sameName(first: Occurrence): Occurrence[] {
    const byMeaning = new Map<Definition, Occurrence[]>();
    for (const occurrence of this.occurrences.all()) {
      for (const meaning of occurrence.meanings) entry(byMeaning, meaning, () => []).push(occurrence);
    }
    const group = new Set([first]);
    for (const { meanings } of group) {
      for (const meaning of meanings) {
        for (const other of byMeaning.get(meaning) ?? []) group.add(other);
        byMeaning.delete(meaning);
      }
    }
    return [...group];
  }

  /** What the preprocessor makes of the macro that is used at this token. Empty if it does not get there. */
  expansionOf(use: Token): string {
    const tokens = this.tokensOf(use.file.path);
    let last = tokens.indexOf(use);
    const takesArguments = this.written.macros.get(use.text)?.some(({ detail }) => detail.includes(` ${use.text}(`));
    for (let depth = 0; takesArguments && last + 1 < tokens.length && (depth > 0 || tokens[last + 1].text === "("); ) {
      const { text } = tokens[++last];
      depth += Number(text === "(") - Number(text === ")");
      if (depth === 0) break;
    }
    const isInside = (token: Token): boolean => {
      const { file, start } = statementSpan(token);
      return file.path === use.file.path && start >= use.start && start < tokens[last].end;
    };
    const start = this.preprocessed.findIndex(isInside);
    let end = start;
    while (start >= 0 && end < this.preprocessed.length && isInside(this.preprocessed[end])) end++;
    return oneLine(this.preprocessed, start, end);
  }

  /** Empty if a directive or an inline is too broken to expand. */
  private expand(main: SourceFile, options: IndexOptions): readonly Word[] {
    const problems = new Problems();
    let words: readonly Word[] = [];
    problems.attempt(() => {
      const preprocessor = new Preprocessor(options, problems);
      for (const definition of options.defines) preprocessor.predefine(definition);
      this.preprocessed = preprocessor.run(main);
      words = expandInlines(lexemesOf(this.preprocessed, problems), problems).expanded;
    });
    // A name that `##` has built, or that comes from `-D`, is written in no file. It gets a place of its own.
    const built: SourceFile = { path: "", text: "" };
    return words.map((word, at) => {
      const { file, start, end } = word.span;
      const isWritten = end - start === word.text.length && file.text.startsWith(word.text, start);
      return isWritten && file.path !== "-D" ? word : { ...word, span: { file: built, start: at, end: at } };
    });
  }

  private record(reading: Reading, isWanted: (span: Span, scope: Scope) => boolean): void {
    const resolver = new Resolver(reading);
    const found = reading.uses.map((use) => ({ use, meanings: resolver.meaningsOf(use) }));
    for (const { use, meanings } of found) {
      const { word, scope, base } = use;
      // A field that was guessed by its name adds nothing to one that is known.
      const isKnownField = base && this.occurrences.find(word.span) && reading.scopes;
      if (meanings.length > 0 && !isKnownField && isWanted(word.span, scope)) this.occurrences.add(word.span, meanings);
    }
  }
}
