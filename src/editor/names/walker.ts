import { checkpoint } from "../../base/limits";
import type { Span } from "../../base/span";
import { MAX_NESTING } from "../../promela/limits";
import { spell } from "../../promela/preprocess/token";
import { KEYWORD_NOTES, TYPE_WORDS } from "../keywords";
import { type Definition, type NameKind, type Occurrences, Scope } from "./definitions";

export interface Word {
  readonly text: string;
  readonly span: Span;
  readonly spaced: boolean;
  readonly afterLineEnd: boolean;
}

/** A name that is not being declared. It is resolved once all is read, since labels and formulas look ahead. */
export interface Use {
  readonly word: Word;
  readonly scope: Scope;
  /** The word before it, such as `.` or `goto`. */
  readonly after: string;
  /** The `a` of `a[i].b`, `a[i]@b` or `a[i]:b`. */
  readonly base?: Use;
}

/** What the walks over one version of the text share. */
export interface Reading {
  readonly occurrences: Occurrences;
  readonly globals: Scope;
  readonly macros: ReadonlyMap<string, readonly Definition[]>;
  readonly uses: Use[];
  /** The scope that follows each word. */
  readonly scopes?: Map<Span, Scope>;
}

interface Bracket {
  readonly text: string;
  readonly outerScope: Scope;
  readonly outerUse: Use | undefined;
  readonly bodyOf?: Definition;
}

/** `byte a, b` or the names of an mtype, while more may follow. */
interface Declaring {
  readonly type: string;
  readonly depth: number;
  current?: { readonly definition: Definition; readonly at: number };
}

const OPENERS: Readonly<Record<string, string>> = { ")": "(", "]": "[", "}": "{" };
const HEADINGS = new Map<string, NameKind>([
  ...["proctype", "D_proctype", "init"].map((word) => [word, "proctype"] as const),
  ...["ltl", "ctl", "never", "trace", "notrace"].map((word) => [word, "property"] as const),
  ["typedef", "type"],
  ["inline", "inline"],
]);
const QUANTIFIERS = new Set(["forall", "exists", "count"]);
const MAX_DETAIL_WORDS = 60;

export function isName(text: string | undefined): boolean {
  return text !== undefined && /^[A-Za-z_$]/.test(text) && !KEYWORD_NOTES.has(text);
}

export function oneLine(words: readonly Pick<Word, "text" | "spaced">[], start = 0, end = words.length): string {
  const cut = Math.min(end, start + MAX_DETAIL_WORDS);
  return spell(words.slice(start, cut)) + (cut < end ? " …" : "");
}

/**
 * Finds declarations, scopes and uses by the words around them (an island grammar: Moonen, 2001). The parser cannot
 * serve here: it gives no tree for text that is being typed, nor for a branch of an `#if` that is not taken. Every
 * heading closes all that is open, so a missing bracket confuses one body at most.
 */
export class Walker {
  private readonly brackets: Bracket[] = [];
  private scope: Scope;
  private at = 0;
  private lastUse: Use | undefined;
  private declaring: Declaring | undefined;
  /** Between a heading's keyword and its body. */
  private heading: { readonly definition: Definition; readonly at: number; readonly outerScope: Scope } | undefined;

  constructor(
    private readonly reading: Reading,
    private readonly words: readonly Word[],
    private readonly top: Scope,
  ) {
    this.scope = top;
  }

  walk(): void {
    for (; this.at < this.words.length; this.at++) {
      checkpoint();
      const first = this.at;
      this.read(this.words[first]);
      for (let at = first; at <= this.at; at++) this.reading.scopes?.set(this.words[at].span, this.scope);
    }
    this.closeDownTo(0, this.words.length - 1);
  }

  private text(ahead: number): string {
    return this.words[this.at + ahead]?.text ?? "";
  }

  private read(word: Word): void {
    const { text } = word;
    if (this.endsDeclaration(word)) this.endDeclarator(this.at, text === ",");
    const kind = HEADINGS.get(text);
    if (this.isReplaced(text)) this.use(word);
    else if (kind && (text !== "ctl" || this.text(1) === "{" || this.text(2) === "{")) this.readHeading(word, kind);
    else if (text === "(" || text === "[" || text === "{") this.open(text);
    else if (text === ")" || text === "]" || text === "}") this.close(OPENERS[text]);
    else if (text === ";" || text === "::") this.closeExpressions();
    else if (Object.hasOwn(TYPE_WORDS, text) || this.isTypedef(text)) this.readType(word);
    else if (isName(text)) this.readName(word);
  }

  private isReplaced(text: string): boolean {
    return this.reading.macros.has(text) || this.scope.lookup(text)?.kind === "placeholder";
  }

  private isTypedef(text: string): boolean {
    return this.reading.globals.names.get(text)?.kind === "type" && this.text(-1) !== ".";
  }

  private readHeading(keyword: Word, kind: NameKind): void {
    // SPIN allows a formula inside a process.
    if (keyword.text !== "ltl") this.closeDownTo(0, this.at - 1);
    let start = this.at;
    if (kind === "proctype") {
      while (start > 0 && !this.words[start].afterLineEnd && !/^[;}]$/.test(this.words[start - 1].text)) start--;
    }
    const isNamed = keyword.text !== "init" && isName(this.text(1)) && !this.isReplaced(this.text(1));
    const name = isNamed ? this.words[++this.at] : keyword;
    const scope = isNamed && kind !== "property" ? this.reading.globals : new Scope();
    const definition = this.declare(name, kind, scope, this.words[start]);
    this.heading = { definition, at: start, outerScope: this.brackets.length > 0 ? this.scope : this.top };
    this.scope = new Scope(kind === "type" ? undefined : this.top, definition);
  }

  private readType(word: Word): void {
    let type = word.text;
    if (isName(type)) this.use(word);
    else if (type === "mtype" && this.text(1) === ":" && isName(this.text(2))) {
      this.at += 2;
      type = `mtype:${this.text(0)}`;
      const known = this.reading.globals.names.get(type);
      const subtype = known ?? this.declare(this.words[this.at], "type", new Scope(), word);
      subtype.detail = type;
      this.reading.globals.names.set(type, subtype);
      this.reading.occurrences.add(this.words[this.at].span, [subtype]);
    }
    if (word.text === "mtype" && (this.text(1) === "{" || (this.text(1) === "=" && this.text(2) === "{"))) {
      this.readConstants(type);
    } else if (isName(this.text(1))) {
      this.endDeclarator(this.at, false);
      this.declaring = { type, depth: this.brackets.length };
    }
  }

  private readConstants(type: string): void {
    this.at += this.text(1) === "=" ? 2 : 1;
    while (this.text(1) === "," || isName(this.text(1))) {
      const word = this.words[++this.at];
      if (this.isReplaced(word.text)) this.use(word);
      else if (word.text !== ",") this.declare(word, "mtype", this.reading.globals).detail = `${type} ${word.text}`;
    }
    if (this.text(1) === "}") this.at++;
  }

  private readName(word: Word): void {
    const { declaring, heading, scope } = this;
    const isDeclarator = declaring?.depth === this.brackets.length && !declaring.current && this.followsType();
    if (isDeclarator) {
      const inHeading = heading ? "parameter" : declaring.type === "chan" ? "channel" : "variable";
      const kind = scope.owner?.kind === "type" ? "field" : inHeading;
      declaring.current = { definition: this.declare(word, kind, scope, word, declaring.type), at: this.at };
    } else if (heading?.definition.kind === "inline") {
      this.declare(word, "placeholder", scope);
    } else if (this.text(1) === ":" && this.text(-1) === "(" && QUANTIFIERS.has(this.text(-2))) {
      this.declare(word, "parameter", scope).detail = `${this.text(-2)} (${word.text} : …)`;
    } else if (this.isLabel(word)) {
      this.declare(word, "label", new Scope(undefined, scope.owner)).detail = `${word.text}:`;
    } else this.use(word);
  }

  private followsType(): boolean {
    const before = this.text(-1);
    return before === "," || before === this.declaring?.type.split(":").at(-1);
  }

  private isLabel({ text }: Word): boolean {
    const isStatement = this.brackets.at(-1)?.text === "{" && this.text(-1) !== "@";
    return this.text(1) === ":" && isStatement && this.reading.globals.names.get(text)?.kind !== "proctype";
  }

  private use(word: Word): void {
    const after = this.text(-1);
    const hasBase = /^[.@:]$/.test(after) && (this.text(-2) === "]" || this.words[this.at - 2] === this.lastUse?.word);
    this.lastUse = { word, scope: this.scope, after, base: hasBase ? this.lastUse : undefined };
    this.reading.uses.push(this.lastUse);
  }

  /** Promela lets no name hide another, so two in sight of each other are one name in two branches of an `#if`. */
  private declare(word: Word, kind: NameKind, scope: Scope, first = word, type?: string): Definition {
    const { text: name, span } = word;
    const { occurrences } = this.reading;
    const { owner } = scope;
    const start = first.span.file.path === span.file.path ? Math.min(first.span.start, span.start) : span.start;
    const extent = { start, end: span.end };
    const definition = occurrences.declare({ kind, name, span, extent, detail: name, type, owner });
    const earlier = kind === "placeholder" ? undefined : scope.lookup(name);
    if (earlier) occurrences.add(span, [earlier]);
    scope.names.set(name, definition);
    owner?.members.add(definition);
    return definition;
  }

  private endsDeclaration({ text, afterLineEnd }: Word): boolean {
    if (this.declaring?.depth !== this.brackets.length) return false;
    if (/^([,;)}]|->|::)$/.test(text)) return true;
    return afterLineEnd && this.declaring.current !== undefined && text !== "of" && /[\w)\]}]$/.test(this.text(-1));
  }

  private endDeclarator(end: number, hasMore: boolean): void {
    const { declaring } = this;
    if (declaring?.current) {
      const { definition, at } = declaring.current;
      if (definition.detail === definition.name)
        definition.detail = `${declaring.type} ${oneLine(this.words, at, end)}`;
    }
    this.declaring = declaring && hasMore ? { ...declaring, current: undefined } : undefined;
  }

  private open(text: string): void {
    if (this.brackets.length >= 2 * MAX_NESTING) return;
    const { heading, scope, lastUse } = this;
    if (text === "{" && heading) {
      this.endHeading(this.at);
      this.brackets.push({ text, outerScope: heading.outerScope, outerUse: undefined, bodyOf: heading.definition });
    } else {
      this.brackets.push({ text, outerScope: scope, outerUse: lastUse });
      if (text === "{") this.scope = new Scope(scope, scope.owner);
    }
  }

  private endHeading(end: number): void {
    if (!this.heading) return;
    const { definition, at } = this.heading;
    if (definition.detail === definition.name) definition.detail = oneLine(this.words, at, end);
    this.heading = undefined;
    this.closeExpressions();
  }

  private close(opener: string): void {
    const depth = this.brackets.findLastIndex(({ text }) => text === opener || text === "{");
    if (this.brackets[depth]?.text === opener) this.closeDownTo(depth, this.at);
  }

  /** No expression goes on past the end of a statement. */
  private closeExpressions(): void {
    if (!this.heading) this.brackets.length = this.brackets.findLastIndex(({ text }) => text === "{") + 1;
  }

  private closeDownTo(depth: number, last: number): void {
    const end = this.words[last]?.span;
    for (const { outerScope, outerUse, bodyOf } of this.brackets.splice(depth).reverse()) {
      this.scope = outerScope;
      this.lastUse = outerUse;
      if (bodyOf?.span.file.path === end.file.path) bodyOf.extent.end = Math.max(bodyOf.extent.end, end.end);
    }
    if (this.declaring && (this.declaring.depth > depth || last !== this.at)) this.endDeclarator(last + 1, false);
  }
}
