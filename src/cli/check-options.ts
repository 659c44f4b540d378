/** The options that say what to check and how. `verify` takes them, and so does a `whorl-test` comment. */

import { type Command, InvalidArgumentError, Option } from "commander";
import {
  ENGINE_CHOICES,
  FAIRNESS_KINDS,
  MAX_COUNTEREXAMPLES,
  MAX_WORKERS,
  STORE_KINDS,
  type VerifyOptions,
} from "../library/options";
import type { Fairness, StoreKind } from "../machine/search";
import type { EngineChoice } from "../verify/options";
import { addSourceOptions, bytes, collect, type SourceFlags, seconds, wholeNumber } from "./options";

export interface LimitFlags {
  readonly workers?: number;
  readonly maxMemory?: number;
  readonly maxTime?: number;
}

export interface CheckFlags extends SourceFlags, LimitFlags {
  readonly check?: readonly string[];
  readonly ltl?: readonly string[];
  readonly ctl?: readonly string[];
  readonly formulas?: string;
  readonly refines?: string;
  readonly map?: readonly string[];
  readonly hide?: readonly string[];
  readonly fair?: Fairness;
  readonly fairStep?: readonly string[];
  readonly weakFairStep?: readonly string[];
  readonly reduce: "all" | "none";
  readonly engine: EngineChoice;
  readonly store: StoreKind;
  readonly shard?: VerifyOptions["shard"];
  readonly failFast?: boolean;
  readonly counterexamples?: number;
}

function shard(text: string): VerifyOptions["shard"] {
  const [, index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Give I/N, where I is from 1 to N, such as 3/8.");
}

export function addPropertyOptions(command: Command): Command {
  return command
    .option("--check <name>", "run only this check (repeatable)", collect)
    .option("--ltl <formula>", "check this LTL formula (repeatable)", collect)
    .option("--ctl <formula>", "check this CTL formula (repeatable)", collect)
    .option("--formulas <file>", "for a net: check each property of a Model Checking Contest file")
    .option("--refines <specification>", "check refinement of this model, as 'whorl refine' does");
}

export function addLimitOptions(command: Command): Command {
  return command
    .option("--workers <n>", "threads to use (default: all cores)", wholeNumber(1, MAX_WORKERS))
    .option("--max-memory <size>", "memory for states, such as 500M or 8G (default: what is free)", bytes)
    .option("--max-time <seconds>", "stop after this long", seconds);
}

export function addSearchOptions(command: Command): Command {
  addSourceOptions(command)
    .option("--map <name=expression>", "give a global of the specification its value (repeatable)", collect)
    .option("--hide <name>", "do not observe this global of the specification (repeatable)", collect)
    .addOption(new Option("--fair <kind>", "process fairness for cycle searches").choices(FAIRNESS_KINDS))
    .option("--fair-step <label>", "take this statement if it is executable again and again (repeatable)", collect)
    .option("--weak-fair-step <label>", "take this statement if it stays executable (repeatable)", collect)
    .addOption(new Option("--reduce <which>", "reductions to use").choices(["all", "none"]).default("all"))
    .addOption(new Option("--engine <name>", "how to decide the checks").choices(ENGINE_CHOICES).default("auto"))
    .addOption(new Option("--store <kind>", "how states are kept").choices(STORE_KINDS).default("exact"))
    .option("--shard <i/n>", "run part I of a swarm of N independent searches", shard)
    .option("--counterexamples <n>", "show up to N different ones for each check", wholeNumber(1, MAX_COUNTEREXAMPLES))
    .option("--fail-fast", "stop at the first violation");
  return addLimitOptions(command);
}

export function verifyOptionsOf(flags: CheckFlags): VerifyOptions {
  const { ltl, ctl, map, hide, engine, store, shard, failFast, workers, maxMemory, maxTime } = flags;
  return {
    ...{ ltl, ctl, map, hide, engine, store, shard, failFast, workers, maxMemory, maxTime },
    defines: flags.define,
    includeDirectories: flags.include,
    checks: flags.check,
    counterexamples: flags.counterexamples,
    formulas: flags.formulas === undefined ? undefined : { file: flags.formulas },
    refines: flags.refines === undefined ? undefined : { file: flags.refines },
    fairness: flags.fair,
    fairSteps: flags.fairStep,
    weakFairSteps: flags.weakFairStep,
    reduce: flags.reduce !== "none",
  };
}
