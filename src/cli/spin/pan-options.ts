/** What pan is asked to do, by its compile-time defines and by its arguments. */

import { type Refusal, refusal } from "../../trace/trail/format";

export interface PanOptions {
  readonly kind: "options";
  readonly acceptance?: boolean;
  readonly progress?: boolean;
  readonly safety?: boolean;
  readonly fair?: boolean;
  /** A claim's name, or its number from 0. */
  readonly claim?: string | number;
  readonly noClaim?: boolean;
  readonly noAssertions?: boolean;
  readonly noEndStates?: boolean;
  readonly noUnreached?: boolean;
  readonly noReduce?: boolean;
  readonly bitstate?: boolean;
  readonly megabytes?: number;
  readonly minutes?: number;
  /** The search stops at this many errors. */
  readonly errorLimit?: number;
  readonly numberedTrails?: boolean;
  /** Replay instead of searching. It is the number in the trail's name, or empty. */
  readonly replay?: string;
}

type Setting = Omit<PanOptions, "kind">;

/** Whorl sizes its own tables, chooses its own order of search and shortens every trail. */
const TUNING_DEFINES = "VECTORSZ COLLAPSE NFAIR NOFAIR XUSAFE REACH BFS MA HC HC4 SC SPACE NOBOUNDCHECK".split(" ");
const TUNING_ARGUMENT = /^-(?:[mw]\d+|[biIv])$/;

/** These change what pan checks or how it runs, so passing over them would mislead. */
const REFUSED_DEFINES =
  "NOSTUTTER BCS NCORE BFS_PAR BFS_DISK MEMCNT RANDSTOR PEG VAR_RANGES SVDUMP W_XPT R_XPT P_RAND T_RAND".split(" ");

const DEFINES = new Map<string, Setting>([
  ["SAFETY", { safety: true }],
  ["NOREDUCE", { noReduce: true }],
  ["NOCLAIM", { noClaim: true }],
  ["NP", { progress: true }],
  ["BITSTATE", { bitstate: true }],
  ...TUNING_DEFINES.map((name): [string, Setting] => [name, {}]),
]);

const SWITCHES = new Map<string, Setting>([
  ["-a", { acceptance: true }],
  ["-l", { progress: true }],
  ["-f", { fair: true }],
  ["-A", { noAssertions: true }],
  ["-E", { noEndStates: true }],
  ["-n", { noUnreached: true }],
  ["-e", { numberedTrails: true }],
]);

/** The macros that mean something to pan. */
export const PAN_DEFINES: readonly string[] = [...DEFINES.keys(), "MEMLIM", ...REFUSED_DEFINES];

export function unsupported(flag: string): Refusal {
  return refusal(`the option ${flag} is not supported by Whorl; 'whorl spin --help' lists those that are`);
}

function defineSetting(definition: string): Setting | Refusal {
  const [name, value] = definition.split("=");
  if (name !== "MEMLIM") return DEFINES.get(name) ?? unsupported(`-D${name}`);
  return Number(value) > 0 ? { megabytes: Number(value) } : refusal(`-D${definition} needs a number of megabytes`);
}

function argumentSetting(argument: string, rest: string[]): Setting | Refusal {
  const [, letter, digits] = /^-([cNQr])(\d*)$/.exec(argument) ?? [];
  if (letter === "r") return { replay: digits };
  if (letter === "c") return { errorLimit: Number(digits) || Infinity };
  if (letter === "Q") return Number(digits) > 0 ? { minutes: Number(digits) } : refusal("-Q needs a number of minutes");
  if (letter === "N") {
    const claim = digits === "" ? rest.shift() : Number(digits);
    return claim === undefined ? refusal("-N needs the name of a claim") : { claim };
  }
  return TUNING_ARGUMENT.test(argument) ? {} : (SWITCHES.get(argument) ?? unsupported(argument));
}

/** Defines come as `-DNAME` or `-DNAME=VALUE` among the arguments. */
export function parsePanOptions(args: readonly string[]): PanOptions | Refusal {
  const rest = [...args];
  let options: PanOptions = { kind: "options" };
  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    const setting = /^-D./.test(argument) ? defineSetting(argument.slice(2)) : argumentSetting(argument, rest);
    if ("reason" in setting) return setting;
    options = { ...options, ...setting };
  }
  return options;
}
