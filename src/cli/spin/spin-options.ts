/** SPIN's command line, in which a flag means one thing before `-run` and another after it. */

import { type Refusal, refusal } from "../../trace/trail/format";
import { PAN_DEFINES, TUNING_ARGUMENT, unsupported } from "./pan-options";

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
  readonly job: "simulate" | "expand" | "generate" | "search" | "replay" | "version" | "help";
  readonly model?: string;
  readonly defines: readonly string[];
  readonly includeDirectories: readonly string[];
  /** A formula for the runs that are errors, as a never claim describes them. */
  readonly formula?: string;
  readonly formulaFile?: string;
  readonly claimFile?: string;
  readonly trailFile?: string;
  readonly trailNumber?: string;
  readonly seed?: number;
  readonly showsSeed?: boolean;
  /** The user chooses each step of a simulation. */
  readonly interactive?: boolean;
  /** End with the line that a graphical front end waits for. */
  readonly showsStatus?: boolean;
  /** Flags of pan that stand before `-run`, where SPIN does not act on them. */
  readonly misplaced: readonly string[];
  /** What follows `-run`, in pan's own spelling. */
  readonly panArguments: readonly string[];
}

type Setting = Partial<Omit<SpinOptions, "kind">>;

const SWITCHES = new Map<string, Setting>([
  ["-a", { job: "generate" }],
  ["-run", { job: "search" }],
  ["-search", { job: "search" }],
  ["-replay", { job: "replay" }],
  ["-I", { job: "expand" }],
  ["-i", { interactive: true }],
  ["-h", { showsSeed: true }],
  ["-X", { showsStatus: true }],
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

/** Verbosity, the optimisations of SPIN's code generator and of the C compiler, and the choice of a C preprocessor. */
const WITHOUT_EFFECT =
  /^-(?:[vwY]|o[1-5]|O[0-3s]?|P(?:\S*\/)?(?:cpp|gcc|cc|clang)(?:[-.\d]|exe)*(?: -E| -x ?c| -std=\w+| -w)*)$/;
const QUIET_PREPROCESSOR_FLAG = /^-(?:[wPEC]|W[\w-]+|std=\w+|undef|nostdinc)$/;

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
const DEFINE_WORDS = /^-(?:bfs|bcs|safety|np|bitstate|noclaim|noreduce|collapse|hc[0-4]?)$/;

/** What follows `-E`. Its words go back among the arguments, where they mean the same. */
function preprocessorSetting(flag: string, rest: string[]): Setting | Refusal {
  const words = flag
    .slice(2)
    .replace(/(^|\s)(-[DUI])\s+/g, "$1$2")
    .split(/\s+/);
  const meant = words.filter((word) => word !== "" && !QUIET_PREPROCESSOR_FLAG.test(word));
  if (!meant.every((word) => /^-[DUI]./.test(word))) return unsupported(flag);
  rest.unshift(...meant);
  return {};
}

function spinSetting(flag: string, rest: string[], { defines, includeDirectories }: SpinOptions): Setting | Refusal {
  if (flag.startsWith("-E")) return preprocessorSetting(flag, rest);
  if (/^-I./.test(flag)) return { includeDirectories: [...includeDirectories, flag.slice(2)] };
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
  if (/^-(?:O[0-3s]?|o[1-5]|[bd]fspar)$/.test(flag)) return {};
  // The last argument is the model, unless that came before.
  const hasName = !rest[0]?.startsWith("-") && (rest.length > 1 || options.model !== undefined);
  if (flag === "-ltl" || flag === "-N") return forPan("-N", (hasName && rest.shift()) || "");
  if (flag === "-bit") return forPan("-DBITSTATE");
  return forPan(DEFINE_WORDS.test(flag) ? `-D${flag.slice(1).toUpperCase()}` : flag);
}

/** SPIN reads only the first letter of these, and takes it for a flag of its simulator. */
function earlySetting(flag: string, rest: string[], options: SpinOptions): Setting | Refusal {
  if (flag === "-ltl") return searchSetting(flag, rest, options);
  const isPans = DEFINE_WORDS.test(flag) || /^-(?:[EAenqx]|bit|c\d+|[bd]fspar)$/.test(flag);
  if (isPans) return { misplaced: [...options.misplaced, flag] };
  return TUNING_ARGUMENT.test(flag) && !SWITCHES.has(flag) ? {} : spinSetting(flag, rest, options);
}

function macroName(definition: string): string {
  return definition.split(/[=(]/)[0];
}

function modelSetting(model: string, options: SpinOptions): Setting | Refusal {
  if (options.model === undefined) return { model };
  return options.job === "replay" && options.trailFile === undefined
    ? { trailFile: model }
    : refusal(`expected one model, but got ${options.model} and ${model}`);
}

export function parseSpinOptions(args: readonly string[]): SpinOptions | Refusal {
  const rest = [...args];
  const beforeSearch = args.includes("-run") || args.includes("-search") ? earlySetting : spinSetting;
  let options: SpinOptions = {
    kind: "options",
    job: "simulate",
    defines: [],
    includeDirectories: [],
    misplaced: [],
    panArguments: [],
  };
  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    const flagSetting: typeof spinSetting = options.job === "search" ? searchSetting : beforeSearch;
    const setting: Setting | Refusal = argument.startsWith("-")
      ? flagSetting(argument, rest, options)
      : modelSetting(argument, options);
    if ("reason" in setting) return setting;
    options = { ...options, ...setting };
  }
  return options;
}
