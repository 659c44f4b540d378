import { type Diagnostic, diagnostic, type Excerpt } from "../../source/diagnostic";
import type { Span } from "../../source/span";
import { MAX_ERRORS, MAX_WARNINGS } from "../limits";

/** Unwinds to `Problems.attempt`, once the reason has been recorded. */
class ReadingStopped extends Error {}

/** Collects the errors and warnings of one reading of a model. */
export class Problems {
  readonly errors: Diagnostic[] = [];
  readonly warnings: Diagnostic[] = [];
  /** A fault in a macro or an inline is met at every use, and reported at the first. */
  private readonly reported = new Set<string>();

  error(span: Span, message: string, related: readonly Excerpt[] = []): void {
    if (this.isNew(span, message)) this.errors.push(diagnostic(span, message, related));
    if (this.errors.length >= MAX_ERRORS) throw new ReadingStopped();
  }

  warn(span: Span, message: string): void {
    if (this.warnings.length < MAX_WARNINGS && this.isNew(span, message)) this.warnings.push(diagnostic(span, message));
  }

  /** Reports an error after which nothing more can be read. */
  fatal(span: Span, message: string): never {
    this.error(span, message);
    throw new ReadingStopped();
  }

  /** Gives the result of `read`, or nothing if a fatal error stopped it. */
  attempt<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (error instanceof ReadingStopped) return undefined;
      throw error;
    }
  }

  private isNew(span: Span, message: string): boolean {
    const key = `${span.file.path}:${span.start}:${message}`;
    return this.reported.size < this.reported.add(key).size;
  }
}

/** Counts work against a limit, and stops the reading when the limit is passed. */
export class Budget {
  private spent = 0;

  constructor(
    private readonly problems: Problems,
    private readonly limit: number,
    private readonly unit: string,
  ) {}

  spend(amount: number, span: Span, subject = "the model"): void {
    this.spent += amount;
    if (this.spent <= this.limit) return;
    this.problems.fatal(span, `${subject} passes the limit of ${this.limit.toLocaleString("en-US")} ${this.unit}`);
  }
}
