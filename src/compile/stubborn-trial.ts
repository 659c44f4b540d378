import { checkpoint, withinWork } from "../base/limits";
import { entry } from "../base/memo";
import { VectorSet } from "../base/vector-set";
import { type Machine, Status } from "../machine/machine";
import { ALL_GROUPS, StubbornSets } from "../machine/stubborn-sets";
import type { StubbornGoals } from "../por/stubborn/commands";
import { workOf } from "../por/stubborn/groups";
import { flattenByGroups, planStubbornSets, type StubbornPlan } from "../por/stubborn/plan";
import type { FlatSystem } from "../system/flat/flat-system";
import { valueIn } from "../system/flat/terms";
import type { TransitionSystem } from "../system/system";
import type { StateCodec } from "./layout/codec";

/** The analysis counts dearer steps than a search. This many are enough for a model of a page or two. */
const FIRST_ANALYSIS_STEPS = 10_000;
/** For each unit of the search's work: the steps of the analysis, and the work of a sample. Each takes about 5%. */
const SHARE = { analysis: 1 / 5000, sample: 1 / 100 };
/** Their memory is not the search's to count, so neither grows beyond what takes some tens of megabytes. */
const MOST = { analysis: 2_000_000, sample: 10_000_000 };
/** A smaller sample finishes too few levels to compare. */
const LEAST_SAMPLE = 300_000;
const WALK_STEPS = 256;
/**
 * Shares of the enabled groups. Sets that take more than the first save too few states to pay for themselves. Those
 * that take less than the second, even with all that the proviso may add, save nearly all.
 */
const TAKEN = { hopeless: 0.6, sure: 0.3 };
/** Otherwise, to be taken up they must get a search this many times as deep for the same work. To be kept, as deep. */
const LEAST_GAIN = 2;

/** The search as it is going, and a way to make machines with other plans over the same layout. */
export interface Incumbent {
  readonly plan: StubbornPlan | undefined;
  readonly machine: Machine;
  readonly codec: StateCodec;
  readonly machineWith: (plan: StubbornPlan | undefined) => Machine;
}

/**
 * The share of the enabled groups that stubborn sets take, in the states of a walk that have no ample set: at
 * least, and at most.
 */
function takenShare(
  { machine, codec }: Incumbent,
  { tables, slots, tests }: StubbornPlan,
  slotCount: number,
): { least: number; most: number } {
  const { words } = machine.code;
  const sets = new StubbornSets(tables);
  const bySlot = new Int32Array(slotCount);
  for (const test of tests) sets.tests.push(() => valueIn(bySlot, test));
  let [least, most, enabled] = [0, 0, 0];
  const groupsIn = (size: number): number => (size === ALL_GROUPS ? sets.enabledCount : size);
  for (let step = 0, count = 0; step < WALK_STEPS; step++) {
    checkpoint(tables.groupCount);
    count ||= machine.start();
    const chosen = (Math.imul(step + 1, step ^ 0x9e3779b1) >>> 8) % count;
    const state = machine.successors.slice(chosen * words, (chosen + 1) * words);
    count = machine.expand(state, 0, 0);
    if (machine.status[0] & Status.Reduced) continue;
    const sparse = codec.decode(state);
    bySlot.fill(0);
    for (let at = 0; at < sparse.length; at += 2) bySlot[sparse[at]] = sparse[at + 1];
    sets.values.set(slots.map((slot) => bySlot[slot]));
    const size = groupsIn(sets.choose());
    least += size;
    most += sets.needsProviso ? Math.max(size, groupsIn(sets.chooseForGoals())) : size;
    enabled += sets.enabledCount;
  }
  return enabled === 0 ? { least: 1, most: 1 } : { least: least / enabled, most: most / enabled };
}

/** The levels that a breadth-first search finishes within this work. Infinite if it ends. */
function depthWithin(maxWork: number, machine: Machine, groupCount: number): number {
  const { words } = machine.code;
  const states = new VectorSet();
  let spent = -(machine.stubbornSets?.work ?? 0);
  /** Gives the highest id among the successors. */
  const store = (count: number): number => {
    checkpoint(1 + count);
    spent += workOf(groupCount, words, count);
    let highest = -1;
    for (let at = 0; at < count; at++)
      highest = Math.max(highest, states.add(machine.successors.subarray(at * words, (at + 1) * words)));
    return highest;
  };
  store(machine.start());
  for (let id = 0, depth = 0, levelEnd = states.size; id < states.size; id++) {
    if (spent + (machine.stubbornSets?.work ?? 0) > maxWork) return depth;
    const state = states.at(id);
    const highest = store(machine.expand(state, 0, 0));
    if (highest <= id && machine.status[0] & Status.NeedsProviso) store(machine.expandFully(state, 0, 0));
    if (id + 1 === levelEnd) [depth, levelEnd] = [depth + 1, states.size];
  }
  return Number.POSITIVE_INFINITY;
}

/**
 * Finds out whether stubborn sets pay, for a small share of the work that the search has done. They make a state about
 * ten times as dear, and save anything from nothing to all but a few states, so only trying can tell.
 */
export class StubbornTrial {
  private flat: FlatSystem | undefined;
  private isSure = false;
  /** By the number of events that had yet to happen. */
  private readonly plans = new Map<number, StubbornPlan>();

  constructor(
    private readonly system: TransitionSystem,
    private readonly goals: StubbornGoals,
    private readonly isLikely: boolean,
  ) {}

  /** It is a new plan if events have happened since the last, which leaves it fewer goals. */
  plan(): StubbornPlan | undefined {
    const { system, goals } = this;
    this.flat ??= flattenByGroups(system);
    const { flat } = this;
    if (!flat) return undefined;
    const open = [...flat.marks.keys()].filter((event) => goals.marks?.[event] === 0);
    return entry(this.plans, open.length, () => planStubbornSets(system, flat, goals));
  }

  /** The plan with which a search that has done this much work should go on, if any. It may throw `Outgrown`. */
  review(incumbent: Incumbent, work: number): StubbornPlan | undefined {
    const steps = this.isLikely
      ? Number.POSITIVE_INFINITY
      : Math.min(MOST.analysis, FIRST_ANALYSIS_STEPS + work * SHARE.analysis);
    const plan = withinWork(steps, () => this.plan()) ?? incumbent.plan;
    if (!plan || this.isSure) return plan;
    if (!incumbent.plan) {
      const { least, most } = takenShare(incumbent, plan, this.system.variables.owners.length);
      if (least > TAKEN.hopeless) return undefined;
      this.isSure = most < TAKEN.sure;
      if (this.isSure) return plan;
    }
    const depthWith = (tried: StubbornPlan | undefined): number => {
      const machine = tried === incumbent.plan ? incumbent.machine : incumbent.machineWith(tried);
      return depthWithin(
        Math.max(LEAST_SAMPLE, Math.min(MOST.sample, work * SHARE.sample)),
        machine,
        plan.tables.groupCount,
      );
    };
    return depthWith(plan) >= (incumbent.plan ? 1 : LEAST_GAIN) * Math.max(1, depthWith(undefined)) ? plan : undefined;
  }
}
