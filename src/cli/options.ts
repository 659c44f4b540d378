import { type Command, InvalidArgumentError, Option } from "commander";
import { PAGE_STEPS } from "../report/html/page-data";
import { STEPS_NEEDED, TRACE_VIEWS, type TraceView } from "../report/text/trace-view";

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number, ${most < Infinity ? `from ${least} to ${most}` : `${least} or more`}.`,
    );
  };
}

export function seconds(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}

export function bytes(text: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/i.exec(text) ?? [];
  if (Number(amount) > 0)
    return Math.ceil(Number(amount) * 1024 ** (unit ? "kmgt".indexOf(unit.toLowerCase()) + 1 : 0));
  throw new InvalidArgumentError("Give a size such as 500M or 8G.");
}

export interface SourceFlags {
  readonly define?: readonly string[];
  readonly include?: readonly string[];
}

export function addSourceOptions(command: Command): Command {
  return command
    .option("-D, --define <name[=value]>", "define a macro (repeatable)", collect)
    .option("-I, --include <dir>", "look for included files here too (repeatable)", collect);
}

export interface ViewFlags {
  readonly trace: TraceView;
  readonly json?: boolean;
  readonly html?: string;
}

/** How many steps of each run the chosen outputs can use. */
export function stepsNeeded({ trace, json, html, junit, sarif }: ReportFlags): number {
  return json ? Infinity : Math.max(STEPS_NEEDED[trace], (html ?? junit ?? sarif) === undefined ? 0 : PAGE_STEPS);
}

export function addViewOptions(command: Command): Command {
  return command
    .addOption(new Option("--trace <view>", "how a run is printed").choices(TRACE_VIEWS).default("chart"))
    .option("--json", "print one JSON object instead of text")
    .option("--html <file>", "also write a self-contained page");
}

export interface ReportFlags extends ViewFlags {
  readonly junit?: string;
  readonly sarif?: string;
  readonly denyWarnings?: boolean;
}

export function addWarningOptions(command: Command): Command {
  return command.option("--deny-warnings", "fail if there is a warning");
}

export function addReportOptions(command: Command): Command {
  return addWarningOptions(addViewOptions(command))
    .option("--junit <file>", "also write JUnit XML")
    .option("--sarif <file>", "also write SARIF 2.1.0");
}

export function addExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText("after", ["\nExamples:", ...examples].join("\n  "));
}

export function usageMessage({ message }: Error): string {
  return message.replace(/^error: /, "").replace("\n", " ");
}
