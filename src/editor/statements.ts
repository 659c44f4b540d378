import { entry } from "../base/memo";
import { positionOf, type Span, statementSpan } from "../base/span";
import type { Model } from "../ir/model";
import type { Unreached } from "../report/report";
import type { Statement } from "../trace/trace";

/** Finds the text of the statements that a report names by their lines. */
export class StatementSpans {
  private readonly byLine = new Map<string, { process: string; text: string; column: number; span: Span }[]>();

  constructor({ processTypes }: Model) {
    for (const { name: process, transitions } of processTypes) {
      for (const { text, span: written } of transitions) {
        const span = statementSpan(written);
        const { file, line, column } = positionOf(span);
        entry(this.byLine, `${line} ${file}`, () => []).push({ process, text, column, span });
      }
    }
  }

  /** Undefined if the line has no such statement, or has it twice. */
  spanOf({ file, line, process, text }: Statement): Span | undefined {
    const alike = this.byLine.get(`${line} ${file}`)?.filter((one) => one.process === process && one.text === text);
    return alike?.every(({ span }) => span.start === alike[0].span.start) ? alike[0]?.span : undefined;
  }

  /** The text that no run executes. A statement of an inline or a macro counts only if that is so at every use. */
  deadText(unreached: readonly Unreached[]): Span[] {
    const counts = new Map<string, number>();
    return unreached.flatMap(({ file, line, column }) => {
      const key = `${column} ${line} ${file}`;
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      const uses = this.byLine.get(`${line} ${file}`)?.filter((one) => one.column === column) ?? [];
      return count === uses.length ? uses[0].span : [];
    });
  }
}
