import { type Diagnostic, diagnostic, excerpt } from "../../source/diagnostic";
import type { Span } from "../../source/span";
import { didYouMean } from "../../source/suggest";
import type { Name } from "../syntax/ast";

const MAX_REPORTED = 50;

interface Problem {
  readonly span: Span;
  readonly message: string;
  readonly related?: { readonly span: Span; readonly message: string };
}

/** Where the text ends up in the main file, through every macro, inline and include. */
function outermostOffset(span: Span): number {
  let outermost = span;
  while (outermost.origin) outermost = outermost.origin.usedAt;
  return outermost.start;
}

/** Keeps one of the problems that several expansions of the same inline or macro share. */
function record(problems: Map<string, Problem>, problem: Problem): void {
  const key = `${problem.span.file.path}:${problem.span.start}:${problem.message}`;
  if (problems.size < MAX_REPORTED && !problems.has(key)) problems.set(key, problem);
}

function inTextOrder(problems: Map<string, Problem>): Diagnostic[] {
  return [...problems.values()]
    .sort((first, second) => outermostOffset(first.span) - outermostOffset(second.span))
    .map(({ span, message, related }) =>
      diagnostic(span, message, related && [excerpt(related.span, related.message)]),
    );
}

/** Collects errors and warnings, so that checking goes on after the first. */
export class Problems {
  private readonly errorsByKey = new Map<string, Problem>();
  private readonly warningsByKey = new Map<string, Problem>();
  private readonly unknownNames = new Set<string>();

  /** Gives undefined, so that a function with no result to give can end in `return problems.error(...)`. */
  error(span: Span, message: string, related?: Problem["related"]): undefined {
    record(this.errorsByKey, { span, message, related });
  }

  warn(span: Span, message: string, related?: Problem["related"]): void {
    record(this.warningsByKey, { span, message, related });
  }

  /** Reported at its first use only, with the nearest of the known names as a suggestion. */
  unknown(name: Name, message: string, known: Iterable<string>): undefined {
    if (this.unknownNames.has(message) || this.errorsByKey.size === MAX_REPORTED) return;
    this.unknownNames.add(message);
    this.error(name.span, message + didYouMean(name.text, known));
  }

  duplicate(what: string, name: Name, first: Span): undefined {
    this.error(name.span, `${what} '${name.text}' is already declared`, { span: first, message: "declared here" });
  }

  get failed(): boolean {
    return this.errorsByKey.size > 0;
  }

  errors(): Diagnostic[] {
    return inTextOrder(this.errorsByKey);
  }

  warnings(): Diagnostic[] {
    return inTextOrder(this.warningsByKey);
  }
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
