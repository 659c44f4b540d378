import { type Diagnostic, diagnostic } from "../../base/diagnostic";
import type { Problems } from "../../base/problems";
import type { Origin, SourceFile, Span } from "../../base/span";
import { sourceFile } from "../../base/span";
import { didYouMean } from "../../base/suggest";
import { Budget } from "../budget";
import {
  MAX_EXPANDED_TOKENS,
  MAX_INCLUDE_DEPTH,
  MAX_INCLUDES,
  MAX_SOURCE_CHARACTERS,
  MAX_SOURCE_TOKENS,
} from "../limits";
import { evaluateCondition } from "./condition";
import { MacroExpander, sourceOf } from "./expand";
import { includeCandidates } from "./include-path";
import { readMacro } from "./macro";
import { spell, type Token } from "./token";
import { limitedSourceFile, tokenize } from "./tokenize";

export interface IncludeAccess {
  readonly includeDirectories: readonly string[];
  /** Gives nothing if there is no such file. */
  readonly readFile: (path: string) => string | undefined;
}

interface OpenFile {
  readonly tokens: readonly Token[];
  at: number;
  readonly conditionals: Conditional[];
}

/** An `#if` whose `#endif` is still to come. */
interface Conditional {
  readonly opening: Token;
  /** "waiting" until a branch is taken, "taking" inside that branch, and "done" after it. */
  state: "waiting" | "taking" | "done";
  sawElse: boolean;
}

const DIRECTIVES = ["define", "undef", "include", "ifdef", "ifndef", "elif", "else", "endif", "error", "warning"];
const IGNORED_DIRECTIVES = new Set(["line", "ident", "sccs"]);

/** The C preprocessor, on tokens that keep their places. Macros last from one call to the next. */
export class Preprocessor {
  /** Every file read so far, by path. */
  readonly files = new Map<string, SourceFile>();
  private readonly open: OpenFile[] = [];
  private readonly includedOnce = new Set<SourceFile>();
  private readonly alreadyRead = new Set<SourceFile>();
  private lastLine = 0;
  private readonly predefined: Token[] = [];
  /** Once a macro has been predefined: the text of every other token, also in branches that are not taken. */
  private readonly words = new Set<string>();
  private readonly expander: MacroExpander;
  private readonly tokenBudget: Budget;
  private readonly expansionBudget: Budget;
  private readonly characterBudget: Budget;
  private readonly includeBudget: Budget;

  constructor(
    private readonly access: IncludeAccess,
    private readonly problems: Problems,
  ) {
    this.tokenBudget = new Budget(problems, MAX_SOURCE_TOKENS, "tokens");
    this.expansionBudget = new Budget(problems, MAX_EXPANDED_TOKENS, "tokens from macros and repeated includes");
    this.characterBudget = new Budget(problems, MAX_SOURCE_CHARACTERS, "characters");
    this.includeBudget = new Budget(problems, MAX_INCLUDES, "included files");
    this.expander = new MacroExpander(problems, this.expansionBudget);
  }

  /** Takes the value of a `-D` option: `NAME`, `NAME=VALUE` or `NAME(a,b)=VALUE`. */
  predefine(definition: string): void {
    const file = sourceFile("-D", definition.includes("=") ? definition.replace("=", " ") : `${definition} 1`);
    const tokens = this.tokenize(file);
    this.define({ file, start: 0, end: 0 }, tokens);
    this.predefined.push(tokens[0]);
  }

  /** The predefined macros whose names occur nowhere else, with a warning for each. `##` could make any name. */
  unusedDefines(): Map<string, Diagnostic> {
    const { words } = this;
    const unused = this.predefined.filter(({ text }) => !words.has(text) && !words.has("##"));
    const names = unused.length > 0 ? [...words].filter((word) => /^[A-Za-z_]/.test(word)) : [];
    return new Map(
      unused.map((name) => [
        name.text,
        diagnostic(name, `the model never uses '${name.text}'${didYouMean(name.text, names)}`),
      ]),
    );
  }

  run(file: SourceFile): Token[] {
    this.files.set(file.path, file);
    this.enter(file);
    return this.expander.expand(() => this.nextToken());
  }

  /** Expands the macros in a text that has no directives, such as a formula from the command line. */
  expandText(file: SourceFile): Token[] {
    return this.expander.expand(sourceOf(this.tokenize(file)));
  }

  /** The macros without parameters. */
  macroTexts(): Map<string, string> {
    const plain = [...this.expander.macros].filter(([, { parameters }]) => !parameters);
    return new Map(plain.map(([name, { body }]) => [name, spell(body)]));
  }

  private tokenize(file: SourceFile, origin?: Origin): Token[] {
    this.characterBudget.spend(file.text.length, origin?.usedAt ?? { file, start: 0, end: 0 });
    const budget = this.alreadyRead.has(file) ? this.expansionBudget : this.tokenBudget;
    this.alreadyRead.add(file);
    const tokens = tokenize(file, origin, this.lastLine + 1, this.problems, budget);
    const isDefine = file.path === "-D";
    if (isDefine || this.predefined.length > 0)
      for (const { text } of tokens.slice(Number(isDefine))) this.words.add(text);
    this.lastLine = tokens.at(-1)?.line ?? this.lastLine;
    return tokens;
  }

  private enter(file: SourceFile, origin?: Origin): void {
    this.open.push({ tokens: this.tokenize(file, origin), at: 0, conditionals: [] });
  }

  /** The next token that is neither skipped nor part of a directive. */
  private nextToken(): Token | undefined {
    for (let file = this.open.at(-1); file; file = this.open.at(-1)) {
      const token = file.tokens.at(file.at++);
      if (!token) {
        for (const { opening } of file.conditionals) {
          this.problems.error(opening, `this #${opening.text} is never closed: #endif is missing`);
        }
        this.open.pop();
      } else if (token.opensLine && token.text === "#") {
        const start = file.at;
        while (file.at < file.tokens.length && !file.tokens[file.at].opensLine) file.at++;
        if (file.at > start) this.directive(file, file.tokens[start], file.tokens.slice(start + 1, file.at));
      } else if (isTaking(file)) return token;
    }
    return undefined;
  }

  private directive(file: OpenFile, name: Token, rest: readonly Token[]): void {
    if (["if", "ifdef", "ifndef"].includes(name.text)) {
      const state = isTaking(file) ? this.branchState(name, rest) : "done";
      file.conditionals.push({ opening: name, state, sawElse: false });
    } else if (["elif", "elifdef", "elifndef", "else", "endif"].includes(name.text))
      this.continueConditional(file, name, rest);
    else if (isTaking(file)) this.command(name, rest);
  }

  private continueConditional({ conditionals }: OpenFile, name: Token, rest: readonly Token[]): void {
    const conditional = conditionals.at(-1);
    if (!conditional) this.problems.error(name, `this #${name.text} has no #if`);
    else if (name.text === "endif") conditionals.pop();
    else if (conditional.sawElse) this.problems.error(name, `this #${name.text} comes after the #else of its #if`);
    else {
      conditional.sawElse = name.text === "else";
      conditional.state = conditional.state === "waiting" ? this.branchState(name, rest) : "done";
    }
  }

  private branchState(name: Token, rest: readonly Token[]): Conditional["state"] {
    return this.holds(name, rest) ? "taking" : "waiting";
  }

  private holds(name: Token, rest: readonly Token[]): boolean {
    if (name.text === "else") {
      this.checkEnd(name, rest[0]);
      return true;
    }
    if (name.text.endsWith("def")) {
      this.checkEnd(name, rest[1]);
      return this.expander.macros.has(this.macroName(name, rest).text) !== name.text.endsWith("ndef");
    }
    return evaluateCondition(name, this.expander.expand(sourceOf(rest), true), this.problems);
  }

  /** As in `#ifdef A || B` and `#else if C`, which look like conditions. */
  private checkEnd(directive: Token, extra: Token | undefined): void {
    if (extra) this.problems.warn(extra, `as in C, #${directive.text} ignores the rest of this line`);
  }

  private command(name: Token, rest: readonly Token[]): void {
    if (name.text === "define") this.define(name, rest);
    else if (name.text === "undef") this.expander.macros.delete(this.macroName(name, rest).text);
    else if (name.text === "include") this.include(name, rest);
    else if (name.text === "error") this.problems.error(name, `#error ${spell(rest)}`);
    else if (name.text === "warning") this.problems.warn(name, `#warning ${spell(rest)}`);
    else if (name.text === "pragma") {
      if (rest[0]?.text === "once") this.includedOnce.add(name.file);
    } else if (name.kind !== "number" && !IGNORED_DIRECTIVES.has(name.text)) {
      const hint = didYouMean(name.text, DIRECTIVES) || "; a comment starts with // or /*";
      this.problems.error(name, `there is no directive #${name.text}${hint}`);
    }
  }

  private macroName(directive: Span, rest: readonly Token[]): Token {
    const name = rest.at(0);
    return name?.kind === "name" ? name : this.problems.fatal(name ?? directive, "expected the name of a macro");
  }

  private define(directive: Span, rest: readonly Token[]): void {
    const name = this.macroName(directive, rest);
    const macro = readMacro(name, rest.slice(1), this.problems);
    if (!macro) return;
    const earlier = this.expander.macros.get(name.text);
    if (earlier && spell(earlier.body) !== spell(macro.body)) {
      const advice = earlier.name.file.path === "-D" ? `; to let -D set it, put this inside #ifndef ${name.text}` : "";
      this.problems.warn(name, `the macro '${name.text}' is defined again, and its earlier value is lost${advice}`);
    }
    this.expander.macros.set(name.text, macro);
  }

  private include(directive: Token, rest: readonly Token[]): void {
    const operand = rest[0]?.kind === "name" ? this.expander.expand(sourceOf(rest)) : rest;
    const match = /^"([^"]+)"|^<([^>]+)>/.exec(spell(operand));
    if (!match) this.problems.fatal(rest[0] ?? directive, 'expected a file name, as in #include "file.pml"');
    const name = match[1] ?? match[2];
    const usedAt = rest[0];
    const file = this.find(name, usedAt);
    if (this.includedOnce.has(file)) return;
    if (this.open.length > MAX_INCLUDE_DEPTH) {
      const message = `includes are nested past the limit of ${MAX_INCLUDE_DEPTH} levels; does '${name}' include itself?`;
      this.problems.fatal(usedAt, message);
    }
    this.includeBudget.spend(1, usedAt);
    this.enter(file, { kind: "include", name, usedAt });
  }

  private find(name: string, usedAt: Span): SourceFile {
    for (const path of includeCandidates(name, usedAt.file.path, this.access.includeDirectories)) {
      const known = this.files.get(path);
      if (known) return known;
      const text = this.access.readFile(path);
      if (text === undefined) continue;
      const file = limitedSourceFile(path, text);
      this.files.set(path, file);
      return file;
    }
    return this.problems.fatal(usedAt, `cannot find the included file '${name}'; -I adds a directory to look in`);
  }
}

function isTaking({ conditionals }: OpenFile): boolean {
  return conditionals.length === 0 || conditionals[conditionals.length - 1].state === "taking";
}
