import { UNLIMITED } from "../../base/limits";
import type { Memory } from "../../base/memory";
import type { Machine } from "../../machine/machine";
import type { Fairness, RandomRuns, SearchThread, StoreKind } from "../../machine/search";
import type { Supervisor } from "../engine";
import type { Listing } from "./listing";

/** How to search. */
export interface SearchOptions {
  readonly store?: StoreKind;
  readonly failFast?: boolean;
  /** More than one needs `startThread`. */
  readonly workers?: number;
  readonly startThread?: () => SearchThread;
  readonly memory?: Memory;
  /** Part `index` (from 1) of a swarm. */
  readonly shard?: { readonly index: number; readonly count: number };
  /** For safety checks. */
  readonly randomRuns?: RandomRuns;
  readonly listing?: Listing;
  /** Called before each search, to give back the memory of those before it. */
  readonly reclaimMemory?: () => void;
  /** Receives each piece of generated JavaScript. */
  readonly onCode?: (source: string) => void;
  /** Lets tests drive small models down the paths that large ones take. */
  readonly tuning?: {
    /** Go from the interpreter to generated code once a search has stored this many states. */
    readonly narrowFrom?: number;
    /** Generated code for safety checks follows stubborn sets, whether or not they pay. */
    readonly forcesStubbornSets?: boolean;
    /** Look for symmetry once a search on generated code has this size. */
    readonly symmetryFrom?: number;
    /** See `GenerateOptions`. */
    readonly maxEagerLocations?: number;
    /** See `SearchSettings.largeFrom`. */
    readonly largeFrom?: number;
    /** Stands between each search and the main thread's machine, to watch it or make it fail. */
    readonly wrapMachine?: (machine: Machine) => Machine;
  };
}

/** All that the parts of this engine pass to each other. */
export interface ExplicitOptions extends SearchOptions {
  readonly fairness?: Fairness;
  readonly reduce?: boolean;
  readonly maxBytes?: number;
  readonly supervisor?: Supervision;
}

export interface Supervision extends Omit<Supervisor, "maxBytes"> {
  /** As `limits`, with a little more time, so that what was found at the last moment is still explained. */
  readonly explainingLimits: Supervisor["limits"];
}

const UNSUPERVISED: Supervision = {
  limits: UNLIMITED,
  explainingLimits: UNLIMITED,
  isWanted: () => true,
  report() {},
  progress() {},
  async pause() {},
};

export function supervisorOf({ supervisor = UNSUPERVISED }: ExplicitOptions): Supervision {
  return supervisor;
}

/** For searches that nobody watches. */
export function withinLimits(limits: Supervision["limits"]): Supervision {
  return { ...UNSUPERVISED, limits, explainingLimits: limits };
}

/** For a search that only serves advice: it keeps the limits, and tells nobody what it finds. */
export function forAdvice(options: ExplicitOptions): ExplicitOptions {
  const { isWanted, report, progress } = UNSUPERVISED;
  const supervisor = { ...supervisorOf(options), isWanted, report, progress };
  return { ...options, supervisor, failFast: false, listing: undefined, onCode: undefined };
}
