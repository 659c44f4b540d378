import type { Dice } from "./dice";

/**
 * `spin` keeps to what SPIN 6.5.2 accepts and gets right. `reductions` drops those restrictions, and its
 * processes mostly keep to their own data, so that reductions have much to exploit and a little to get wrong.
 */
export type Profile = "spin" | "reductions";

/** Each model uses its own random subset of the features (Groce et al., "Swarm Testing", 2012). */
const FEATURE_CHANCES = {
  channels: { spin: 0.7, reductions: 0.65 },
  rendezvous: { spin: 0.5, reductions: 0.35 },
  channelParameters: { spin: 0.35, reductions: 0.4 },
  channelPassing: { spin: 0.25, reductions: 0.15 },
  localChannels: { spin: 0.25, reductions: 0.15 },
  channelTests: { spin: 0.45, reductions: 0.4 },
  queueOrder: { spin: 0.35, reductions: 0.25 },
  atomic: { spin: 0.6, reductions: 0.45 },
  dStep: { spin: 0.35, reductions: 0.3 },
  unless: { spin: 0.3, reductions: 0.15 },
  else: { spin: 0.6, reductions: 0.6 },
  goto: { spin: 0.4, reductions: 0.3 },
  timeout: { spin: 0.3, reductions: 0.2 },
  run: { spin: 0.4, reductions: 0.35 },
  arrays: { spin: 0.4, reductions: 0.55 },
  structures: { spin: 0.25, reductions: 0.15 },
  ranges: { spin: 0.2, reductions: 0.2 },
  provided: { spin: 0.15, reductions: 0.08 },
  priorities: { spin: 0.2, reductions: 0.04 },
  remoteReferences: { spin: 0.35, reductions: 0.3 },
  processCount: { spin: 0.3, reductions: 0.15 },
  scheduler: { spin: 0.12, reductions: 0.05 },
  assertions: { spin: 0.3, reductions: 0.6 },
  runTimeErrors: { spin: 0.08, reductions: 0.12 },
  observer: { spin: 0.1, reductions: 0.4 },
} as const satisfies Record<string, Record<Profile, number>>;

export type Features = Readonly<Record<keyof typeof FEATURE_CHANCES, boolean>>;

/** One kind for a model, because SPIN lets the accept labels of processes violate every claim. */
export type PropertyKind = "none" | "ltl" | "never" | "accept" | "progress";

export interface ProcessPlan {
  /** The position among the model's process types. */
  readonly index: number;
  readonly name: string;
  /** How many instances are active at the start. A type with none is started by `run`. */
  readonly instances: number;
  readonly firstPid: number;
  readonly labels: readonly string[];
}

/** What is decided before any text is written, so that every part can refer to every other. */
export interface Plan {
  readonly profile: Profile;
  readonly uses: Features;
  readonly property: PropertyKind;
  /** How often a process reaches for data that is not its own. */
  readonly sharing: number;
  /** From 0 to 1: how readily statements that may block are written. Many of them make for early deadlocks. */
  readonly blocking: number;
  readonly processes: readonly ProcessPlan[];
  /** Of the channels `c0`, `c1`, and so on. */
  readonly capacities: readonly number[];
  /** The same for all data channels, so that any of them can stand for another. */
  readonly messageLength: number;
}

export function planModel(dice: Dice, profile: Profile): Plan {
  const property = dice.oneOf<PropertyKind>(
    [6, () => "none"],
    [8, () => "ltl"],
    [2, () => "never"],
    [2, () => "accept"],
    [2, () => "progress"],
  );
  const uses = chooseFeatures(dice, profile, property);
  const processes = planProcesses(dice, uses, property);
  const capacity = (): number => (uses.rendezvous && dice.chance(0.65) ? 0 : dice.between(1, 2));
  return {
    profile,
    uses,
    property,
    sharing: dice.pick(profile === "spin" ? [0.5, 0.9] : [0.05, 0.15, 0.3, 0.6]),
    blocking: dice.pick([0.1, 0.3, 0.6, 1]),
    processes,
    capacities: uses.channels ? dice.several(1, profile === "spin" ? 2 : processes.length, capacity) : [],
    messageLength: dice.pick([1, 1, 2]),
  };
}

function chooseFeatures(dice: Dice, profile: Profile, property: PropertyKind): Features {
  const drawn = Object.fromEntries(
    Object.entries(FEATURE_CHANCES).map(([feature, chances]) => [feature, dice.chance(chances[profile])]),
  ) as Features;
  const free = profile !== "spin";
  const rendezvous = drawn.channels && drawn.rendezvous;
  return {
    ...drawn,
    rendezvous,
    channelParameters: drawn.channels && (drawn.channelParameters || drawn.channelPassing),
    channelPassing: drawn.channels && drawn.channelPassing,
    localChannels: drawn.channels && drawn.localChannels,
    channelTests: drawn.channels && drawn.channelTests,
    // SPIN refuses these two beside a rendezvous.
    priorities: drawn.priorities && (free || !rendezvous),
    scheduler: drawn.scheduler && (free || !rendezvous),
    // SPIN counts a claim as a process.
    processCount: drawn.processCount && (free || property === "none" || property === "accept"),
  };
}

function planProcesses(dice: Dice, uses: Features, property: PropertyKind): ProcessPlan[] {
  const count = dice.pick([2, 2, 3]);
  const prefixes = ["at", "end", ...(property === "accept" || property === "progress" ? [property] : [])];
  let pids = 0;
  return Array.from({ length: count }, (_, index) => {
    const started = uses.run && index > 0 && (index === count - 1 || dice.chance(0.3));
    const instances = started ? 0 : count === 2 && !uses.run && dice.chance(0.25) ? 2 : 1;
    const firstPid = pids;
    pids += instances;
    const name = uses.run && index === 0 && dice.chance(0.5) ? "init" : `P${index}`;
    const labels = dice.several(1, 3, (label) => `${dice.pick(prefixes)}${label}`);
    return { index, name, instances, firstPid, labels };
  });
}
