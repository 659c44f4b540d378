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
  readonly emptyChannels?: boolean;
  readonly keepsTrails?: boolean;
  /** In the place of "trail". */
  readonly trailSuffix?: string;
  /** Instead of a search. */
  readonly job?: "replay" | "tables" | "version";
  readonly trailNumber?: string;
  readonly trailFile?: string;
  /** What a replay shows besides `printf`. */
  readonly shows?: "statements" | "columns" | "nothing";
}

type Setting = Omit<PanOptions, "kind">;

/** Whorl sizes its own tables, chooses its own order of search and shortens every trail. */
const TUNING_DEFINES =
  `VECTORSZ COLLAPSE NFAIR NOFAIR XUSAFE REACH BFS MA HC HC0 HC1 HC2 HC3 HC4 SC SPACE NOBOUNDCHECK NOCOMP
  NCORE BFS_PAR BFS_DISK BCS MEMCNT RANDSTOR P_RAND T_RAND P_REVERSE T_REVERSE PERMUTED RANDOMIZE`.split(/\s+/);
export const TUNING_ARGUMENT = /^-(?:[mwkhuzGLM]\d+|RS\d+|[biIvsTXYW]|r?hash|[pt]_[a-z]+\d*|(?:biterate|swarm)[\d,]*)$/;

/** These change what pan checks or ask for output that Whorl lacks, so passing over them would mislead. */
const REFUSED_DEFINES = "NOSTUTTER PEG VAR_RANGES SVDUMP W_XPT R_XPT".split(" ");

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
  ["-q", { emptyChannels: true }],
  ["-x", { keepsTrails: true }],
  ["-d", { job: "tables" }],
  ["-V", { job: "version" }],
]);

const REPLAYS: Record<string, Setting> = { r: {}, C: { shows: "columns" }, S: { shows: "nothing" } };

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
  const [, letter, digits] = /^-([cNQrCS])(\d*)$/.exec(argument) ?? [];
  const operand = (): string | undefined => (rest[0]?.startsWith("-") ? undefined : rest.shift());
  if (letter in REPLAYS) {
    const trailFile = operand();
    return {
      job: "replay",
      ...REPLAYS[letter],
      ...(digits && { trailNumber: digits }),
      ...(trailFile && { trailFile }),
    };
  }
  if (letter === "c") return { errorLimit: Number(digits) || Infinity };
  if (letter === "Q") return Number(digits) > 0 ? { minutes: Number(digits) } : refusal("-Q needs a number of minutes");
  // A script's empty variable leaves -N without a name, and pan then takes the first claim.
  if (letter === "N") return { claim: digits === "" ? operand() || undefined : Number(digits) };
  if (TUNING_ARGUMENT.test(argument)) return {};
  return /^-t\w+$/.test(argument)
    ? { trailSuffix: argument.slice(2) }
    : (SWITCHES.get(argument) ?? unsupported(argument));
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
