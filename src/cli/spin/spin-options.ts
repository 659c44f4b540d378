/** SPIN's command line, in which a flag means one thing before `-run` and another after it. */

import { type Refusal, refusal } from "../../trace/trail/format";
import { PAN_DEFINES, unsupported } from "./pan-options";

/** What a simulation or a replay prints. */
export interface Display {
  readonly statements?: boolean;
  readonly globals?: boolean;
  readonly locals?: boolean;
  readonly sends?: boolean;
  readonly receives?: boolean;
  readonly columns?: boolean;
  readonly noPrintf?: boolean;
  readonly noIndent?: boolean;
  readonly noFinalState?: boolean;
  /** Steps that pass unseen. */
  readonly skip?: number;
  readonly maxSteps?: number;
}

export interface SpinOptions extends Display {
  readonly kind: "options";
  readonly job: "simulate" | "generate" | "search" | "replay" | "version" | "help";
  readonly model?: string;
  readonly defines: readonly string[];
  /** A formula for the runs that are errors, as a never claim describes them. */
  readonly formula?: string;
  readonly formulaFile?: string;
  readonly claimFile?: string;
  readonly trailFile?: string;
  readonly trailNumber?: string;
  readonly seed?: number;
  /** What follows `-run`, in pan's own spelling. */
  readonly panArguments: readonly string[];
}

type Setting = Partial<Omit<SpinOptions, "kind">>;

const SWITCHES = new Map<string, Setting>([
  ["-a", { job: "generate" }],
  ["-run", { job: "search" }],
  ["-search", { job: "search" }],
  ["-replay", { job: "replay" }],
  ["-V", { job: "version" }],
  ["--version", { job: "version" }],
  ["--help", { job: "help" }],
  ["-p", { statements: true }],
  ["-g", { globals: true }],
  ["-l", { locals: true }],
  ["-s", { sends: true }],
  ["-r", { receives: true }],
  ["-c", { columns: true }],
  ["-b", { noPrintf: true }],
  ["-T", { noIndent: true }],
  ["-B", { noFinalState: true }],
]);

/** Verbosity, and the optimisations of SPIN's code generator. */
const WITHOUT_EFFECT = /^-(?:v|w|o[1-5])$/;

const WITH_OPERAND = new Map<string, (operand: string) => Setting>([
  ["-f", (formula) => ({ formula })],
  ["-F", (formulaFile) => ({ formulaFile })],
  ["-N", (claimFile) => ({ claimFile })],
  ["-k", (trailFile) => ({ job: "replay", trailFile })],
]);

const WITH_NUMBER = new Map<string, keyof Setting>([
  ["-n", "seed"],
  ["-u", "maxSteps"],
  ["-j", "skip"],
]);

/** After `-run`, these words stand for defines. */
const DEFINE_WORDS = /^-(?:bfs|safety|np|bitstate|noclaim|noreduce|collapse|hc)$/;

function spinSetting(flag: string, rest: string[], { defines }: SpinOptions): Setting | Refusal {
  if (/^-D./.test(flag)) return { defines: [...defines, flag.slice(2)] };
  if (/^-U./.test(flag)) return { defines: defines.filter((define) => macroName(define) !== flag.slice(2)) };
  if (/^-t\d*$/.test(flag)) return { job: "replay", trailNumber: flag.slice(2) };
  const numbered = WITH_NUMBER.get(flag.slice(0, 2));
  if (numbered && /^-.\d+$/.test(flag)) return { [numbered]: Number(flag.slice(2)) };
  const withOperand = WITH_OPERAND.get(flag);
  if (!withOperand) return WITHOUT_EFFECT.test(flag) ? {} : (SWITCHES.get(flag) ?? unsupported(flag));
  const operand = rest.shift();
  return operand === undefined ? refusal(`${flag} needs a value`) : withOperand(operand);
}

function searchSetting(flag: string, rest: string[], options: SpinOptions): Setting | Refusal {
  const forPan = (...added: string[]): Setting => ({ panArguments: [...options.panArguments, ...added] });
  // pan's NP takes no value; with one it is a model's number of processes.
  const isForModel = flag.startsWith("-DNP=") || !PAN_DEFINES.includes(macroName(flag.slice(2)));
  if (/^-[DU]./.test(flag) && isForModel) return spinSetting(flag, rest, options);
  if (/^-O[0-3s]?$/.test(flag)) return {};
  if (flag === "-ltl" || flag === "-N") return forPan("-N", ...rest.splice(0, 1));
  if (flag === "-bit") return forPan("-DBITSTATE");
  return forPan(DEFINE_WORDS.test(flag) ? `-D${flag.slice(1).toUpperCase()}` : flag);
}

function macroName(definition: string): string {
  return definition.split(/[=(]/)[0];
}

function modelSetting(model: string, options: SpinOptions): Setting | Refusal {
  return options.model === undefined ? { model } : refusal(`expected one model, but got ${options.model} and ${model}`);
}

export function parseSpinOptions(args: readonly string[]): SpinOptions | Refusal {
  const rest = [...args];
  let options: SpinOptions = { kind: "options", job: "simulate", defines: [], panArguments: [] };
  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    const flagSetting: typeof spinSetting = options.job === "search" ? searchSetting : spinSetting;
    const setting: Setting | Refusal = argument.startsWith("-")
      ? flagSetting(argument, rest, options)
      : modelSetting(argument, options);
    if ("reason" in setting) return setting;
    options = { ...options, ...setting };
  }
  return options;
}
