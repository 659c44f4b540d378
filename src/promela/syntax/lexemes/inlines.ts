import type { Problems } from "../../../base/problems";
import type { Origin, Span } from "../../../base/span";
import { Budget } from "../../budget";
import { MAX_BLOCK_NESTING, MAX_EXPANDED_TOKENS } from "../../limits";
import { spell, weight } from "../../preprocess/token";
import { type Lexeme, lexeme, spanBetween } from "./lexeme";
import { T } from "./vocabulary";

interface Inline {
  readonly name: Lexeme;
  readonly parameters: ReadonlyMap<string, number>;
  readonly parameterCount: number;
  /** With its braces. As in SPIN, it is not parsed unless it is called. */
  readonly body: readonly Lexeme[];
}

/** Removes inline definitions, and turns each call into an `InlineCall` followed by the body in braces. */
export function expandInlines(
  lexemes: readonly Lexeme[],
  problems: Problems,
): { expanded: Lexeme[]; inlineParameters: Set<string> } {
  const inlines = new Map<string, Inline>();
  const calling = new Set<Inline>();
  const budget = new Budget(problems, MAX_EXPANDED_TOKENS, "tokens");
  const output: Lexeme[] = [];

  function scan(input: readonly Lexeme[]): void {
    for (let at = 0; at < input.length; ) {
      const current = input[at];
      const inline = input[at + 1]?.text === "(" ? inlines.get(current.text) : undefined;
      if (current.tokenType === T.Inline && calling.size === 0 && input[at + 2]?.text === "(") at = define(input, at);
      else if (inline) at = call(inline, input, at);
      else output.push(input[at++]);
    }
  }

  function define(input: readonly Lexeme[], start: number): number {
    const name = input[start + 1];
    if (name.tokenType !== T.Name) problems.fatal(name.span, `'${name.text}' cannot be the name of an inline`);
    const { list: written, end: open } = readArguments(input, start + 2, problems);
    // SPIN lets a parameter have brackets around it or an index, which mean nothing.
    const list = written.map((parameter) => parameter.filter(({ text }) => text !== "(" && text !== ")"));
    for (const parameter of list) {
      if (parameter[0]?.tokenType === T.Name && (parameter.length === 1 || parameter[1].text === "[")) continue;
      const message = "an inline's parameters are plain names without types, as in inline swap(a, b)";
      problems.fatal((parameter[0] ?? name).span, message);
    }
    if (input[open]?.text !== "{") problems.fatal(name.span, `expected '{' to open the inline '${name.text}'`);
    const end = endOfBody(input, open, problems);
    const earlier = inlines.get(name.text)?.name.span;
    if (earlier)
      problems.error(name.span, `the inline '${name.text}' is defined twice`, { span: earlier, message: "first here" });
    const parameters = new Map(list.map(([{ text }], position) => [text, position] as const).reverse());
    inlines.set(name.text, { name, parameters, parameterCount: list.length, body: input.slice(open, end) });
    return end;
  }

  function call(inline: Inline, input: readonly Lexeme[], start: number): number {
    const name = input[start];
    const { list, end } = readArguments(input, start + 1, problems);
    if (calling.has(inline)) problems.fatal(name.span, `the inline '${name.text}' calls itself, and so never ends`);
    if (calling.size >= MAX_BLOCK_NESTING)
      problems.fatal(name.span, `inlines are nested past the limit of ${MAX_BLOCK_NESTING} levels`);
    const site = spanBetween(name, input[end - 1]);
    const marker = lexeme(T.InlineCall, spell(input.slice(start, end)), {
      span: site,
      site,
      spaced: name.spaced,
      afterLineEnd: name.afterLineEnd,
    });
    output.push(marker);
    if (list.length === inline.parameterCount && list.every((argument) => argument.length > 0)) {
      calling.add(inline);
      scan(instantiate(inline, list, { kind: "inline", name: name.text, usedAt: site }, budget));
      calling.delete(inline);
    } else {
      const given = list.length === inline.parameterCount ? "an empty one" : list.length;
      const message = `wrong arguments for the inline '${name.text}': it takes ${inline.parameterCount}, but is given ${given}`;
      marker.fault = { span: site, message, related: { span: inline.name.span, message: "it is defined here" } };
    }
    return end;
  }

  scan(lexemes);
  const inlineParameters = new Set([...inlines.values()].flatMap(({ parameters }) => [...parameters.keys()]));
  return { expanded: output, inlineParameters };
}

/** Splits the bracketed list at `open` at its commas. `end` is just after the closing bracket. */
function readArguments(input: readonly Lexeme[], open: number, problems: Problems): { list: Lexeme[][]; end: number } {
  const list: Lexeme[][] = [[]];
  for (let at = open + 1, depth = 0; at < input.length && input[at].text !== "{" && input[at].text !== "}"; at++) {
    const { text } = input[at];
    if (text === ")" && depth === 0) return { list: at === open + 1 ? [] : list, end: at + 1 };
    if (text === "(" || text === "[") depth++;
    if (text === ")" || text === "]") depth--;
    if (text === "," && depth === 0) list.push([]);
    else list[list.length - 1].push(input[at]);
  }
  return problems.fatal(input[open].span, "this '(' is never closed: ')' is missing");
}

function endOfBody(input: readonly Lexeme[], open: number, problems: Problems): number {
  for (let at = open, depth = 0; at < input.length; at++) {
    if (input[at].text === "{") depth++;
    if (input[at].text === "}" && --depth === 0) return at + 1;
  }
  return problems.fatal(input[open].span, "this '{' is never closed: '}' is missing");
}

/** The body with the arguments pasted in as they are, without brackets. */
function instantiate(inline: Inline, list: readonly Lexeme[][], call: Origin, budget: Budget): Lexeme[] {
  const subject = `expanding the inline '${call.name}'`;
  const movedOrigins = new Map<Origin, Origin>();

  /** The same text, reached through the call and then through any macros used in the body. */
  function move({ file, start, end, origin }: Span): Span {
    if (origin?.kind !== "macro") return { file, start, end, origin: call };
    const moved = movedOrigins.get(origin) ?? { kind: origin.kind, name: origin.name, usedAt: move(origin.usedAt) };
    if (movedOrigins.size < movedOrigins.set(origin, moved).size) budget.spend(1, call.usedAt, subject);
    return { file, start, end, origin: moved };
  }

  const result: Lexeme[] = [];
  for (const { tokenType, text, span, spaced, afterLineEnd } of inline.body) {
    const site = move(span);
    const position = inline.parameters.get(text);
    budget.spend(weight(position === undefined ? [{ text }] : list[position]), call.usedAt, subject);
    if (position === undefined) {
      result.push(lexeme(tokenType, text, { span: site, site, spaced, afterLineEnd }));
      continue;
    }
    list[position].forEach((pasted, index) => {
      const placement = {
        span: pasted.span,
        site,
        spaced: index === 0 ? spaced : pasted.spaced,
        afterLineEnd: afterLineEnd && index === 0,
      };
      result.push(lexeme(pasted.tokenType, pasted.text, placement));
    });
  }
  return result;
}
