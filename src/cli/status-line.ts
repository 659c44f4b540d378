import { counted, grouped } from "../base/grouped";
import type { Progress } from "../library/options";
import { printable, shortened } from "../report/text/terminal";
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

/** An engine that has been silent for this long has stopped, or is waiting for its turn. */
const SILENT_MILLISECONDS = 3000;

/** Words the progress of all the engines that are at work. The names come last, because a narrow terminal cuts the line short. */
export class ProgressText {
  private readonly latest = new Map<string, Progress & { readonly at: number }>();

  with(progress: Progress): string {
    this.latest.set(progress.engine, { ...progress, at: Date.now() });
    const working = [...this.latest.values()].filter(
      ({ at, model }) => model === progress.model && Date.now() - at < SILENT_MILLISECONDS,
    );
    const bytes = working.reduce((sum, engine) => sum + engine.bytes, 0);
    const [{ seconds, model, checks }] = working;
    const total = `${grouped(Math.ceil(bytes / 2 ** 20))} MB  ${Math.floor(seconds)} s`;
    return [...working.map(engineText), total, `${model}: ${checks.join(", ")}`].join("  ");
  }
}

function engineText({ engine, states, transitions, depth, seconds }: Progress): string {
  const reached = `${engine}: ${counted(states, "state")}`;
  return transitions === 0
    ? reached
    : `${reached}  ${grouped(Math.round(states / seconds))}/s  depth ${grouped(depth)}`;
}
