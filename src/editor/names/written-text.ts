import { entry } from "../../base/memo";
import { Problems } from "../../base/problems";
import type { SourceFile } from "../../base/span";
import { Budget } from "../../promela/budget";
import { MAX_INCLUDE_DEPTH, MAX_SOURCE_TOKENS } from "../../promela/limits";
import { includeCandidates } from "../../promela/preprocess/include-path";
import { readMacro } from "../../promela/preprocess/macro";
import type { IncludeAccess } from "../../promela/preprocess/preprocessor";
import type { Token } from "../../promela/preprocess/token";
import { limitedSourceFile, tokenize } from "../../promela/preprocess/tokenize";
import { type Definition, type Occurrences, Scope } from "./definitions";
import { oneLine, type Word } from "./walker";

/** Ends a comment that is still being typed, and is an empty comment otherwise. */
const COMMENT_END = "\n/**/";

function wordOf(token: Token): Word {
  return { text: token.text, span: token, spaced: token.spaced, afterLineEnd: token.opensLine };
}

/** A model as it is written: every branch of each `#if`, with its includes in place and no macro expanded. */
export class WrittenText {
  /** By path. */
  readonly tokens = new Map<string, readonly Token[]>();
  /** All that is outside directives. */
  readonly words: Word[] = [];
  readonly macros = new Map<string, Definition[]>();
  readonly macroBodies: { readonly words: readonly Word[]; readonly scope: Scope }[] = [];
  /** Macros that an `#if` tests and that nothing defines first: what `-D` can set. */
  readonly switches = new Set<string>();
  /** The file that each `#include` names. */
  readonly includes = new Map<Token, string>();
  private readonly mentions: Token[] = [];

  constructor(
    main: SourceFile,
    private readonly access: IncludeAccess,
    private readonly occurrences: Occurrences,
    private readonly globals: Scope,
  ) {
    this.read(main, 0);
    for (const token of this.mentions) {
      const detail = `#ifdef ${token.text}`;
      const meanings = entry(this.macros, token.text, () => [this.declare("macro", token, detail)]);
      occurrences.add(token, meanings);
    }
  }

  private read({ path, text }: SourceFile, depth: number): void {
    const problems = new Problems();
    const budget = new Budget(problems, MAX_SOURCE_TOKENS, "tokens");
    const file = { path, text: text + COMMENT_END };
    const tokens = problems.attempt(() => tokenize(file, undefined, 1, problems, budget)) ?? [];
    this.tokens.set(path, tokens);
    for (let at = 0; at < tokens.length; ) {
      const start = at++;
      if (tokens[start].opensLine && tokens[start].text === "#") {
        while (at < tokens.length && !tokens[at].opensLine) at++;
        if (at > start + 2) this.directive(tokens.slice(start, at), depth);
      } else this.words.push(wordOf(tokens[start]));
    }
  }

  private directive(line: readonly Token[], depth: number): void {
    const [, { text: directive }, operand] = line;
    if (directive === "define" && operand.kind === "name") this.define(line);
    else if (directive === "include" && depth < MAX_INCLUDE_DEPTH) this.include(line.slice(2), depth);
    else if (/^(if|elif|undef)/.test(directive)) {
      for (const token of line.slice(2)) {
        if (token.kind !== "name" || token.text === "defined") continue;
        this.mentions.push(token);
        if (!this.macros.has(token.text)) this.switches.add(token.text);
      }
    }
  }

  private declare(kind: "macro" | "placeholder", span: Token, detail: string, owner?: Definition): Definition {
    const extent = { start: span.start, end: span.end };
    return this.occurrences.declare({ kind, name: span.text, span, extent, detail, owner });
  }

  private define(line: readonly Token[]): void {
    const name = line[2];
    const definition = this.declare("macro", name, oneLine(line));
    definition.extent.end = line[line.length - 1].end;
    const namesakes = entry(this.macros, name.text, () => []);
    this.occurrences.add(name, namesakes.slice(0, 1));
    namesakes.push(definition);

    const body = readMacro(name, line.slice(3), new Problems())?.body ?? [];
    const scope = new Scope(this.globals, definition);
    for (const token of body.length > 0 ? line.slice(3, -body.length) : []) {
      if (token.kind === "name")
        scope.names.set(token.text, this.declare("placeholder", token, token.text, definition));
    }
    this.macroBodies.push({ words: body.map(wordOf), scope });
  }

  private include(operand: readonly Token[], depth: number): void {
    const [first] = operand;
    if (first.kind === "name") this.mentions.push(first);
    const name = /^["<](.+?)[">]/.exec(oneLine(operand))?.[1];
    for (const path of name ? includeCandidates(name, first.file.path, this.access.includeDirectories) : []) {
      const text = this.access.readFile(path);
      if (text === undefined) continue;
      this.includes.set(first, path);
      if (!this.tokens.has(path)) this.read(limitedSourceFile(path, text), depth + 1);
      return;
    }
  }
}
