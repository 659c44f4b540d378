import { Fields } from "../../machine/fields";
import { type Machine, Outgrown } from "../../machine/machine";
import type { SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import { HashBits } from "../../store/hash-bits";
import { Budget } from "../../store/memory";
import { DISCOVERY, HUNTER_START_WORK, HUNTING_FROM, LEAD } from "../../store/tuning";
import { LAST_FIRST } from "../dfs/lane";
import type { Goals } from "../goals";
import { type Steps, type Strategy, weightOf } from "../strategy";
import { MeteredMachine } from "./metered-machine";

export interface Attempt {
  readonly machine: MeteredMachine;
  readonly budget: Budget;
  /** Counts this hunter's attempts from 0. */
  readonly index: number;
  /** Differs between attempts, hunters and shards. */
  readonly variant: number;
}

/** Makes an incomplete search. When that ends, it is asked for another, which should see other states. */
export type HunterFactory = (attempt: Attempt) => Strategy;

/** Two depth-first hunters. They begin at opposite ends of SPIN's order of moves, and go on in random orders. */
export function depthFirstHunters({ variant }: SearchSettings, create: HunterFactory): HunterFactory[] {
  return [variant, LAST_FIRST].map(
    (first) => (attempt) => create(attempt.index === 0 ? { ...attempt, variant: first } : attempt),
  );
}

/** The work that hunters must be owed before the first starts. */
export function huntingFrom({ code }: Machine, { largeFrom }: SearchSettings): number {
  return (HUNTING_FROM * largeFrom) / weightOf(code.words);
}

/**
 * The work that a hunter is granted at once. One that has outgrown a machine is on to something. And a search that keeps
 * outgrowing its machines may never last until the hunters' turn, so the first is then sent ahead.
 */
export function leadOf(hunter: number, { outgrown }: SearchSettings): number {
  const dive = hunter === 0 && outgrown && outgrown.machines >= LEAD.machines ? LEAD.work : 0;
  return Math.max(dive, LEAD.factor * (outgrown?.byHunter.get(hunter) ?? 0));
}

interface Account {
  readonly create: HunterFactory;
  readonly number: number;
  readonly machine: MeteredMachine;
  /** The work that it has been granted, and the part of that which was for its discoveries. */
  granted: number;
  bonus: number;
  attempts: number;
  current?: { readonly strategy: Strategy; readonly steps: Steps<SearchEnd> };
}

/**
 * Shares work out among hunters. All get an equal part, and one that keeps meeting values which none has met before
 * gets more: it is on its way along a counter or a clock, where breadth-first search needs a level for each step.
 */
export class Hunters {
  private readonly accounts: readonly Account[];
  private readonly atoms: HashBits;
  private readonly bytesEach: number;

  constructor(
    private readonly goals: Goals,
    private readonly settings: SearchSettings,
    factories: readonly HunterFactory[],
    budget: Budget,
  ) {
    // Hunters follow few of the successors that they see, and go by which process is which.
    const real = goals.machine.real ? { ...goals.machine, ...goals.machine.real } : goals.machine;
    const fields = new Fields(real.code);
    this.atoms = new HashBits(Math.min(DISCOVERY.tableBytes, budget.free / 16), budget);
    this.bytesEach = Math.floor(budget.free / factories.length);
    this.accounts = factories.map((create, number) => {
      const machine = new MeteredMachine(real, fields, this.atoms);
      const granted = leadOf(number, settings) || -number * huntingFrom(goals.machine, settings);
      return { create, number, machine, granted, bonus: 0, attempts: 0 };
    });
  }

  /** Grants them what they are owed, and any bonus, for some work that the exhaustive search has done. */
  grant(owed: number, work: number): void {
    const shared = Math.min(DISCOVERY.shared, this.atoms.size);
    for (const account of this.accounts) {
      const bonus = Math.min(
        DISCOVERY.work * (account.machine.discoveries + shared) - account.bonus,
        DISCOVERY.maxShare * work,
      );
      account.bonus += bonus;
      account.granted += bonus + owed / this.accounts.length;
    }
  }

  grantTo(some: readonly HunterFactory[], owed: number): void {
    for (const account of this.accounts) if (some.includes(account.create)) account.granted += owed / some.length;
  }

  /** Gives a turn to the hunter that is owed most, and returns its figures. Undefined if none is owed anything. */
  takeTurn(): SearchStatistics | undefined {
    const owed = ({ granted, machine }: Account): number => granted - machine.work;
    const account = this.accounts.reduce((most, other) => (owed(other) > owed(most) ? other : most));
    if (owed(account) <= 0 || this.goals.missing === 0) return undefined;
    try {
      return this.advance(account);
    } catch (error) {
      const byHunter = this.settings.outgrown?.byHunter;
      const { number, machine } = account;
      if (error instanceof Outgrown) byHunter?.set(number, Math.max(byHunter.get(number) ?? 0, machine.work));
      throw error;
    }
  }

  private advance(account: Account): SearchStatistics {
    account.current ??= this.start(account);
    const { strategy, steps } = account.current;
    if (steps.next().done) {
      account.machine.work += HUNTER_START_WORK;
      account.current = undefined;
    }
    return strategy.statistics();
  }

  private start(account: Account): NonNullable<Account["current"]> {
    const index = account.attempts++;
    // Shards of a swarm count up from 1, so later attempts keep well clear of their variants.
    const variant = (this.settings.variant + ((index * this.accounts.length + account.number) << 20)) | 0;
    const budget = new Budget(this.bytesEach, this.settings.memory);
    const strategy = account.create({ machine: account.machine, budget, index, variant });
    return { strategy, steps: strategy.run() };
  }
}
