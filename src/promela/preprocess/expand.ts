import type { Problems } from "../../base/problems";
import { statementPosition } from "../../base/span";
import type { Budget } from "../budget";
import { MAX_NESTING } from "../limits";
import type { Macro } from "./macro";
import { substitute } from "./substitute";
import { copyToken, type Token } from "./token";

export type TokenSource = () => Token | undefined;

export function sourceOf(tokens: readonly Token[]): TokenSource {
  let at = 0;
  return () => tokens[at++];
}

/** Tokens waiting to be read again, the next one last. A macro among them marks the end of its expansion. */
interface Input {
  readonly pending: (Token | Macro)[];
  readonly source: TokenSource;
}

function macroDepth({ origin }: Token): number {
  let depth = 1;
  for (let outer = origin; outer?.kind === "macro"; outer = outer.usedAt.origin) depth++;
  return depth;
}

/** Macro expansion with rescanning (C99, 6.10.3.4). */
export class MacroExpander {
  readonly macros = new Map<string, Macro>();
  private readonly expanding = new Set<Macro>();
  private depth = 0;
  private counter = 0;

  constructor(
    private readonly problems: Problems,
    private readonly budget: Budget,
  ) {}

  /** With `inCondition`, `defined NAME` becomes 1 or 0. */
  expand(source: TokenSource, inCondition = false): Token[] {
    const input: Input = { pending: [], source };
    const output: Token[] = [];
    for (let token = this.read(input); token; token = this.read(input)) {
      const macro = token.kind === "name" && !token.frozen ? this.macros.get(token.text) : undefined;
      if (inCondition && token.text === "defined") output.push(this.readDefined(token, input));
      else if (!macro) output.push(this.builtIn(token));
      else if (!this.replace(macro, token, input)) output.push(token);
    }
    return output;
  }

  private read({ pending, source }: Input): Token | undefined {
    for (let next = pending.pop(); next; next = pending.pop()) {
      if ("body" in next) {
        this.expanding.delete(next);
        continue;
      }
      const macro = next.kind === "name" ? this.macros.get(next.text) : undefined;
      return macro && this.expanding.has(macro) ? copyToken(next, next.origin, next.line, next.spaced, true) : next;
    }
    return source();
  }

  /** False if the macro needs arguments and no bracket follows, which leaves an ordinary name. */
  private replace(macro: Macro, use: Token, input: Input): boolean {
    let raw: Token[][] = [];
    if (macro.parameters) {
      const next = this.read(input);
      if (next?.text !== "(") {
        if (next) input.pending.push(next);
        return false;
      }
      raw = this.readArguments(macro, macro.parameters.size, use, input);
      if (raw.length !== macro.parameters.size) {
        const wanted = macro.parameters.size;
        this.problems.error(
          use,
          `wrong arguments for the macro '${use.text}': it takes ${wanted}, but is given ${raw.length}`,
        );
        return true;
      }
    }
    const expanded: Token[][] = [];
    const expandedArgument = (position: number): Token[] => {
      expanded[position] ??= this.expandArgument(raw[position], use);
      return expanded[position];
    };
    const tokens = substitute({ macro, use, arguments: raw, expandedArgument }, this.problems, this.budget);
    this.expanding.add(macro);
    this.checkDepth(macroDepth(use), use);
    input.pending.push(macro);
    for (let at = tokens.length - 1; at >= 0; at--) input.pending.push(tokens[at]);
    return true;
  }

  private readArguments({ variadic }: Macro, wanted: number, use: Token, input: Input): Token[][] {
    const list: Token[][] = [[]];
    const subject = `expanding the macro '${use.text}'`;
    for (let depth = 0; ; ) {
      const token = this.read(input);
      if (!token)
        return this.problems.fatal(use, `the call of the macro '${use.text}' is never closed: ')' is missing`);
      this.budget.spend(1, use, subject);
      if (token.text === "(") depth++;
      if (token.text === ")" && depth-- === 0) break;
      if (token.text === "," && depth === 0 && !(variadic && list.length === wanted)) list.push([]);
      else list[list.length - 1].push(token);
    }
    if (wanted === 0 && list.length === 1 && list[0].length === 0) return [];
    return variadic && list.length === wanted - 1 ? [...list, []] : list;
  }

  private expandArgument(tokens: readonly Token[], use: Token): Token[] {
    this.checkDepth(++this.depth, use);
    const expanded = this.expand(sourceOf(tokens));
    this.depth--;
    return expanded;
  }

  private checkDepth(depth: number, use: Token): void {
    if (depth > MAX_NESTING) this.problems.fatal(use, `macros are nested past the limit of ${MAX_NESTING} levels`);
  }

  private readDefined(keyword: Token, input: Input): Token {
    let name = this.read(input);
    const bracketed = name?.text === "(";
    if (bracketed) name = this.read(input);
    if (name?.kind !== "name" || (bracketed && this.read(input)?.text !== ")")) {
      return this.problems.fatal(keyword, "'defined' needs the name of a macro, as in defined(NAME)");
    }
    return { ...keyword, kind: "number", text: this.macros.has(name.text) ? "1" : "0" };
  }

  private builtIn(token: Token): Token {
    switch (token.text) {
      case "__LINE__":
        return { ...token, kind: "number", text: String(statementPosition(token).line) };
      case "__COUNTER__":
        return { ...token, kind: "number", text: String(this.counter++) };
      case "__FILE__":
        return { ...token, kind: "string", text: JSON.stringify(token.file.path) };
      default:
        return token;
    }
  }
}
