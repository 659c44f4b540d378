import { freemem } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Fairness, StoreKind } from "../machine/search";
import { PAGE_STEPS } from "../report/html/page-data";
import { STEPS_NEEDED, TRACE_VIEWS, type TraceView } from "../report/text/trace-view";
import type { VerifyOptions } from "../verify/options";

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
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
export function stepsNeeded({ trace, json, html }: ViewFlags): number {
  return json ? Infinity : Math.max(STEPS_NEEDED[trace], html === undefined ? 0 : PAGE_STEPS);
}

export function addViewOptions(command: Command): Command {
  return command
    .addOption(new Option("--trace <view>", "how a run is printed").choices(TRACE_VIEWS).default("chart"))
    .option("--json", "print one JSON object instead of text")
    .option("--html <file>", "also write a self-contained page");
}

export interface SearchFlags {
  readonly fair?: Fairness;
  readonly reduce: "all" | "none";
  readonly store: StoreKind;
  readonly workers?: number;
  readonly maxMemory?: number;
  readonly maxTime?: number;
}

export function addSearchOptions(command: Command): Command {
  return command
    .addOption(new Option("--fair <kind>", "process fairness for cycle searches").choices(["weak", "strong"]))
    .addOption(new Option("--reduce <which>", "reductions to use").choices(["all", "none"]).default("all"))
    .addOption(
      new Option("--store <kind>", "how states are kept").choices(["exact", "compact", "bitstate"]).default("exact"),
    )
    .option("--workers <n>", "threads to use", wholeNumber(1))
    .option("--max-memory <size>", "stop at this much memory, such as 500M or 8G", bytes)
    .option("--max-time <seconds>", "stop after this long", seconds);
}

/** The time limit runs from now. */
export function searchOptionsOf(flags: SearchFlags): VerifyOptions {
  return {
    fairness: flags.fair,
    reduce: flags.reduce !== "none",
    store: flags.store,
    maxBytes: flags.maxMemory ?? freemem(),
    deadline: flags.maxTime === undefined ? undefined : Date.now() + flags.maxTime * 1000,
  };
}
