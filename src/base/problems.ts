import { type Diagnostic, diagnostic, excerpt } from "./diagnostic";
import type { Span } from "./span";
import { didYouMean } from "./suggest";

/** Reading stops after this many errors. */
export const MAX_ERRORS = 20;
/** Further warnings are left out. */
export const MAX_WARNINGS = 100;

export interface Problem {
  readonly span: Span;
  readonly message: string;
  /** A second place that explains it, such as an earlier declaration. */
  readonly related?: Problem;
}

interface Word {
  readonly span: Span;
  readonly text: string;
}

/** Unwinds to `Problems.attempt`, once the reason has been recorded. */
class ReadingStopped extends Error {}

/** Where the text ends up, through every macro, inline and include. */
function outermost(span: Span): Span {
  let outer = span;
  while (outer.origin) outer = outer.origin.usedAt;
  return outer;
}

/** A fault in a macro or an inline is met at every use, and reported at the first. */
function record(problems: Map<string, Problem>, problem: Problem): void {
  const key = `${problem.span.file.path}:${problem.span.start}:${problem.message}`;
  if (!problems.has(key)) problems.set(key, problem);
}

/** The model and each text from the command line are sorted apart. */
function inTextOrder(problems: Map<string, Problem>): Diagnostic[] {
  const placed = [...problems.values()].map((problem) => ({ ...outermost(problem.span), problem }));
  const files = placed.map(({ file }) => file);
  return placed
    .sort((one, other) => files.indexOf(one.file) - files.indexOf(other.file) || one.start - other.start)
    .map(({ problem: { span, message, related } }) =>
      diagnostic(span, message, related && [excerpt(related.span, related.message)]),
    );
}

/** Collects errors and warnings, so that reading goes on after the first. */
export class Problems {
  private readonly errorsByKey = new Map<string, Problem>();
  private readonly warningsByKey = new Map<string, Problem>();
  private readonly unknownNames = new Set<string>();

  /** Gives undefined, so that a function with no result to give can end in `return problems.error(...)`. */
  error(span: Span, message: string, related?: Problem): undefined {
    record(this.errorsByKey, { span, message, related });
    if (this.errorsByKey.size >= MAX_ERRORS) throw new ReadingStopped();
  }

  warn(span: Span, message: string, related?: Problem): void {
    if (this.warningsByKey.size < MAX_WARNINGS) record(this.warningsByKey, { span, message, related });
  }

  /** Reports an error after which nothing more can be read. */
  fatal(span: Span, message: string): never {
    this.error(span, message);
    throw new ReadingStopped();
  }

  /** Reported at its first use only, with the nearest of the known names as a suggestion. */
  unknown(name: Word, message: string, known: Iterable<string>): undefined {
    if (this.unknownNames.has(message)) return;
    this.unknownNames.add(message);
    this.error(name.span, message + didYouMean(name.text, known));
  }

  /** Whether `unknown` has been given this message. */
  hasReported(message: string): boolean {
    return this.unknownNames.has(message);
  }

  duplicate(what: string, name: Word, first: Span): undefined {
    this.error(name.span, `${what} '${name.text}' is already declared`, { span: first, message: "declared here" });
  }

  /** Gives the result of `read`, or nothing if there was an error. */
  attempt<Result>(read: () => Result): Result | undefined {
    try {
      const result = read();
      return this.failed ? undefined : result;
    } catch (error) {
      if (error instanceof ReadingStopped) return undefined;
      throw error;
    }
  }

  get failed(): boolean {
    return this.errorsByKey.size > 0;
  }

  get errors(): Diagnostic[] {
    return inTextOrder(this.errorsByKey);
  }

  get warnings(): Diagnostic[] {
    return inTextOrder(this.warningsByKey);
  }
}
