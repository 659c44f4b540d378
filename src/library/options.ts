import type { Fairness, StoreKind } from "../machine/search";
import type { Result } from "../report/report";
import type { EngineChoice, Progress as SearchProgress } from "../verify/options";
import type { ModelSource } from "./model-source";

export interface SourceOptions {
  /** As after `-D`: `NAME` or `NAME=VALUE`. */
  readonly defines?: readonly string[];
  readonly includeDirectories?: readonly string[];
  /** In the place of the file system, for models and what they include. Undefined means that there is no such file. */
  readonly readFile?: (path: string) => string | undefined;
}

export interface VerifyOptions extends SourceOptions {
  /** Only these checks, such as `deadlock` or `ltl:NAME`. */
  readonly checks?: readonly string[];
  /** Formulas to check, instead of the model's own properties unless `checks` names those. */
  readonly ltl?: readonly string[];
  readonly ctl?: readonly string[];
  /** For a net: a property file of the Model Checking Contest. Each property is a check, named by its id. */
  readonly formulas?: ModelSource;
  /** A specification that the model must refine. */
  readonly refines?: ModelSource;
  /** Each of the form `specificationVariable = expression`. */
  readonly map?: readonly string[];
  /** Globals of the specification that are not observed. */
  readonly hide?: readonly string[];
  readonly fairness?: Fairness;
  /** Labels of statements that are taken infinitely often if they are executable infinitely often. */
  readonly fairSteps?: readonly string[];
  /** The same for those that stay executable. */
  readonly weakFairSteps?: readonly string[];
  /** False turns every reduction off. */
  readonly reduce?: boolean;
  /** By default "auto", under which the engines that apply run side by side once a search proves large. */
  readonly engine?: EngineChoice;
  readonly store?: StoreKind;
  /** Threads, started only once a search proves large. By default one for each core. */
  readonly workers?: number;
  /** Run part `index` (from 1) of a swarm of independent searches. */
  readonly shard?: { readonly index: number; readonly count: number };
  /** Bytes for a search's states. By default what the machine or container has free. */
  readonly maxMemory?: number;
  /** Seconds for the whole call. */
  readonly maxTime?: number;
  readonly failFast?: boolean;
  /** Up to this many different counterexamples for each check. Each after the first is a further result. */
  readonly counterexamples?: number;
  /** Ends the search. The checks that are still open come back as inconclusive. */
  readonly signal?: AbortSignal;
  /** Keeps this many steps of each trace. By default traces are complete. */
  readonly maxSteps?: number;
  /** Saves each counterexample in this folder. Without it no file is written. */
  readonly trailDirectory?: string;
  /** Called several times a second during a long search. */
  readonly onProgress?: (progress: Progress) => void;
  /** Receives each violation as soon as it is known, while other checks go on. */
  readonly onViolation?: (result: Result) => void;
  /** Receives each piece of JavaScript that is generated from the model. */
  readonly onCode?: (source: string) => void;
}

export interface Progress extends SearchProgress {
  readonly model: string;
}

export const MAX_WORKERS = 256;
export const MAX_COUNTEREXAMPLES = 1000;
export const MAX_SHARDS = 1_000_000;
export const FAIRNESS_KINDS: readonly Fairness[] = ["none", "weak", "strong"];
export const ENGINE_CHOICES: readonly EngineChoice[] = ["auto", "explicit", "symbolic", "smt"];
export const STORE_KINDS: readonly StoreKind[] = ["exact", "compact", "bitstate"];

/** A caller without types can pass anything, and a misspelt fairness must not be taken for another. */
export function optionFaults(options: VerifyOptions): string[] {
  const {
    engine = "auto",
    fairness = "none",
    store = "exact",
    workers = 1,
    shard,
    maxMemory = 1,
    maxTime = 1,
  } = options;
  const isUpTo = (value: number, most: number): boolean => Number.isInteger(value) && value >= 1 && value <= most;
  const rules: [boolean, string][] = [
    [FAIRNESS_KINDS.includes(fairness), `fairness must be one of ${FAIRNESS_KINDS.join(", ")}`],
    [ENGINE_CHOICES.includes(engine), `engine must be one of ${ENGINE_CHOICES.join(", ")}`],
    [
      engine === "auto" || engine === "explicit" || (store === "exact" && !shard),
      `--store and --shard are for the explicit engine, not --engine ${engine}`,
    ],
    [STORE_KINDS.includes(store), `store must be one of ${STORE_KINDS.join(", ")}`],
    [isUpTo(workers, MAX_WORKERS), `workers must be a whole number from 1 to ${MAX_WORKERS}`],
    [
      !shard || (isUpTo(shard.count, MAX_SHARDS) && isUpTo(shard.index, shard.count)),
      `a shard must be I of N, with 1 <= I <= N <= ${MAX_SHARDS}`,
    ],
    [
      isUpTo(options.counterexamples ?? 1, MAX_COUNTEREXAMPLES),
      `counterexamples must be a whole number from 1 to ${MAX_COUNTEREXAMPLES}`,
    ],
    [maxMemory > 0, "maxMemory must be above 0"],
    [maxTime > 0, "maxTime must be above 0"],
    [
      options.refines !== undefined || !(options.map?.length || options.hide?.length),
      "--map and --hide need --refines",
    ],
  ];
  return rules.flatMap(([isMet, message]) => (isMet ? [] : [message]));
}
