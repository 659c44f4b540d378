import type { Progress } from "../library/options";
import { printable, shortened } from "../report/text/terminal";
import { counted, grouped } from "../report/words";
import { terminalOf } from "./output";

const FIRST_AFTER_MILLISECONDS = 500;
const EVERY_MILLISECONDS = 200;
const ERASE_LINE = "\r\x1b[K";

/** One line on standard error that is rewritten in place. Off a terminal, and for a quick job, nothing is shown. */
export class StatusLine {
  private due = Date.now() + FIRST_AFTER_MILLISECONDS;
  private isShown = false;

  show(text: string): void {
    if (Date.now() < this.due || !process.stderr.isTTY) return;
    this.due = Date.now() + EVERY_MILLISECONDS;
    this.isShown = true;
    process.stderr.write(ERASE_LINE + shortened(printable(text), terminalOf(process.stderr).columns - 1));
  }

  clear(): void {
    if (this.isShown) process.stderr.write(ERASE_LINE);
    this.isShown = false;
  }
}

/** The names come last, because a narrow terminal cuts the line short. */
export function progressText({ model, checks, states, depth, bytes, seconds }: Progress): string {
  return [
    counted(states, "state"),
    `${grouped(Math.round(states / seconds))}/s`,
    `depth ${grouped(depth)}`,
    `${grouped(Math.ceil(bytes / 2 ** 20))} MB`,
    `${Math.floor(seconds)} s`,
    `${model}: ${checks.join(", ")}`,
  ].join("  ");
}
