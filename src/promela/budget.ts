import { checkpoint } from "../base/limits";
import type { Problems } from "../base/problems";
import type { Span } from "../base/span";

/** Counts work against a limit, and stops the reading when the limit is passed. */
export class Budget {
  private spent = 0;

  constructor(
    private readonly problems: Problems,
    private readonly limit: number,
    private readonly unit: string,
  ) {}

  spend(amount: number, span: Span, subject = "the model"): void {
    checkpoint(2 * amount);
    this.spent += amount;
    if (this.spent <= this.limit) return;
    this.problems.fatal(span, `${subject} passes the limit of ${this.limit.toLocaleString("en-US")} ${this.unit}`);
  }
}
