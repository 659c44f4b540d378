/** Lists of numbers, themselves numbered: list n is `items` from `starts[n]` up to `starts[n + 1]`. */
export interface Lists {
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

/**
 * The dependencies among a system's commands, as plain data. A *group* is what generated code runs as one: a process's
 * turn, or a transition of a net. A *condition* is a conjunct of a guard. Every "list" is a number in `lists`.
 */
export interface StubbornTables {
  readonly lists: Lists;
  readonly groupCount: number;
  readonly valueCount: number;

  /** By command: its group, or one of `NoGroup`. */
  readonly groups: Int32Array;
  /** By command: the list of its conditions. */
  readonly guards: Int32Array;
  /** By command: the list of those lists of commands that may not commute with it. */
  readonly conflicts: Int32Array;

  /** By condition: the index of the value that it tests, or the complement of the number of a generated test. */
  readonly subjects: Int32Array;
  /** By condition: the list of the least and greatest value of each interval in which it is true. */
  readonly intervals: Int32Array;
  /** By condition: the list of the commands that can make it true. */
  readonly enablers: Int32Array;

  /**
   * For each value that is a location, and these come first: a list with two entries for each location. They are the
   * lists of the commands that wait there, and of those that can lead away from there or else `NO_LIST`.
   */
  readonly locations: Int32Array;
  /** The list of the commands that wait at no location. */
  readonly unplaced: number;
  /** The list of the commands that stand for what the search looks for, deadlocks aside. */
  readonly goals: number;
  /** The list of the commands that are in every set, because nothing is known of their effects. */
  readonly unknown: number;
  /** Whether a set must have a successor if the state has one, as it must to keep deadlocks. */
  readonly needsKey: boolean;
}

/** A command that is only a condition, and one that stands for steps with unknown effects. */
export const NoGroup = { Condition: -1, Unknown: -2 } as const;
export const NO_LIST = -1;
/** In place of a number of groups: the state is to be expanded fully. */
export const ALL_GROUPS = -1;

/** In choosing what to add to a set, an enabled command of another group weighs as much as this many disabled ones. */
const ENABLED_WEIGHT = 64;
const MAX_STAMP = 2 ** 30;

/**
 * Finds stubborn sets by closure (Valmari, "Stubborn sets for reduced state space generation", 1989), with necessary
 * enabling and disabling sets (Laarman, Pater, van de Pol and Hansen, "Guard-based partial-order reduction", 2016).
 *
 * With each enabled command a set has all that may not commute with it, and with each disabled one some commands of
 * which one must be taken before it can be enabled. So no run of commands outside the set enables or disables one
 * inside, and the first command of the set in any run can be moved to the front (D1). An enabled one stays so along
 * every run outside the set (D2). A run to a deadlock therefore has a command of the set, and some successor is one
 * step nearer to that deadlock.
 *
 * A goal, such as a failure or the negation of an invariant, is one more command. If the set has it, some successor is
 * nearer to it, or it is met here. If the set lacks it, the set's commands cannot disable it, and no successor is
 * further from it. A set that has all goals thus needs no cycle proviso. Any other needs one, under which the search
 * comes to a state where it adds the set of the goals (Kristensen, Schmidt and Valmari, "Question-guided stubborn set
 * methods for state properties", 2006).
 */
export class StubbornSets {
  /** The caller fills it with the state's values. */
  readonly values: Int32Array;
  /** Generated code adds a function for each condition on several values. */
  readonly tests: ((values: Int32Array) => number)[] = [];
  /** The groups of the latest set. */
  chosen: Int32Array;
  needsProviso = false;
  /** The commands looked at so far. */
  work = 0;
  /** The groups that are enabled in the latest state. */
  enabledCount = 0;
  private found: Int32Array;
  private readonly starts: Int32Array;
  private readonly items: Int32Array;
  /** Entries that equal `state` are true of the present state, and those that equal `set` of the present set. */
  private state = 0;
  private set = 0;
  private readonly isEnabled: Int32Array;
  private readonly isGroupEnabled: Int32Array;
  private readonly wasSeed: Int32Array;
  private readonly hasCommand: Int32Array;
  private readonly hasList: Int32Array;
  private readonly hasGroup: Int32Array;
  /** The enabled commands of each group, as a linked list. */
  private readonly firstEnabled: Int32Array;
  private readonly nextEnabled: Int32Array;
  private readonly enabledGroups: Int32Array;
  /** The set's commands that are yet to be looked at: the enabled ones from the front, the others from the back. */
  private readonly pending: Int32Array;
  private front = 0;
  private back = 0;

  constructor(private readonly tables: StubbornTables) {
    const byGroup = (): Int32Array => new Int32Array(tables.groupCount);
    const byCommand = (): Int32Array => new Int32Array(tables.groups.length);
    this.values = new Int32Array(tables.valueCount);
    this.starts = tables.lists.starts;
    this.items = tables.lists.items;
    this.chosen = byGroup();
    this.found = byGroup();
    this.isGroupEnabled = byGroup();
    this.wasSeed = byGroup();
    this.hasGroup = byGroup();
    this.firstEnabled = byGroup();
    this.enabledGroups = byGroup();
    this.isEnabled = byCommand();
    this.hasCommand = byCommand();
    this.nextEnabled = byCommand();
    this.pending = byCommand();
    this.hasList = new Int32Array(this.starts.length);
  }

  /** Chooses a small set, and gives the number of its groups. */
  choose(): number {
    const { goals, needsKey } = this.tables;
    if (!this.findEnabled()) return ALL_GROUPS;
    const { enabledCount } = this;
    let best = enabledCount;
    for (let at = 0; at < enabledCount && best > 1; at++) {
      const seed = this.enabledGroups[at];
      this.begin();
      this.add(this.firstEnabled[seed]);
      best = this.close(best, true);
      this.wasSeed[seed] = this.state;
    }
    this.needsProviso = this.starts[goals] < this.starts[goals + 1];
    if (!needsKey) {
      this.begin();
      this.addList(goals);
      const count = this.close(best + 1, false);
      if (count <= best) {
        best = count;
        this.needsProviso = false;
      }
    }
    return best < enabledCount ? best : ALL_GROUPS;
  }

  /** Chooses the set of the goals, which may be empty. */
  chooseForGoals(): number {
    if (!this.findEnabled()) return ALL_GROUPS;
    this.begin();
    this.addList(this.tables.goals);
    const count = this.close(this.enabledCount, false);
    return count < this.enabledCount ? count : ALL_GROUPS;
  }

  /** False if no group is enabled, or a command with unknown effects is. */
  private findEnabled(): boolean {
    const { locations, unplaced } = this.tables;
    if (Math.max(this.state, this.set) > MAX_STAMP) this.forgetStamps();
    this.state++;
    this.work += this.values.length;
    this.enabledCount = 0;
    for (let value = 0; value < locations.length; value++) {
      const waiting = this.atLocation(value, 0);
      if (waiting !== NO_LIST && !this.noteEnabled(waiting)) return false;
    }
    return this.noteEnabled(unplaced) && this.enabledCount > 0;
  }

  private forgetStamps(): void {
    const { isEnabled, isGroupEnabled, wasSeed, hasCommand, hasList, hasGroup } = this;
    for (const stamps of [isEnabled, isGroupEnabled, wasSeed, hasCommand, hasList, hasGroup]) stamps.fill(0);
    this.state = this.set = 0;
  }

  private atLocation(value: number, entry: 0 | 1): number {
    const list = this.tables.locations[value];
    const at = this.starts[list] + 2 * this.values[value] + entry;
    return at < this.starts[list + 1] ? this.items[at] : NO_LIST;
  }

  private noteEnabled(list: number): boolean {
    const { starts, items, state } = this;
    const { guards, groups } = this.tables;
    this.work += starts[list + 1] - starts[list];
    for (let at = starts[list]; at < starts[list + 1]; at++) {
      const command = items[at];
      const end = starts[guards[command] + 1];
      let next = starts[guards[command]];
      while (next < end && this.holds(items[next])) next++;
      if (next < end) continue;
      const group = groups[command];
      if (group === NoGroup.Unknown) return false;
      this.isEnabled[command] = state;
      if (group < 0) continue;
      if (this.isGroupEnabled[group] !== state) {
        this.isGroupEnabled[group] = state;
        this.firstEnabled[group] = -1;
        this.enabledGroups[this.enabledCount++] = group;
      }
      this.nextEnabled[command] = this.firstEnabled[group];
      this.firstEnabled[group] = command;
    }
    return true;
  }

  private holds(condition: number): boolean {
    const { starts, items } = this;
    const subject = this.tables.subjects[condition];
    const value = subject < 0 ? this.tests[~subject](this.values) : this.values[subject];
    const list = this.tables.intervals[condition];
    for (let at = starts[list]; at < starts[list + 1]; at += 2) if (value <= items[at + 1]) return value >= items[at];
    return false;
  }

  private begin(): void {
    this.set++;
    this.front = 0;
    this.back = this.pending.length;
    this.addList(this.tables.unknown);
  }

  private add(command: number): void {
    if (this.hasCommand[command] === this.set) return;
    this.hasCommand[command] = this.set;
    this.pending[this.isEnabled[command] === this.state ? this.front++ : --this.back] = command;
  }

  private addList(list: number): void {
    const { starts, items } = this;
    if (this.hasList[list] === this.set) return;
    this.hasList[list] = this.set;
    this.work += starts[list + 1] - starts[list];
    for (let at = starts[list]; at < starts[list + 1]; at++) this.add(items[at]);
  }

  /**
   * Completes the set and chooses it, unless it comes to `limit` groups, which is then the result. A set that has an
   * earlier seed is seldom smaller than that seed's, so `avoidsSeeds` gives it up too.
   */
  private close(limit: number, avoidsSeeds: boolean): number {
    const { starts, items, pending, found, set } = this;
    const { groups, conflicts } = this.tables;
    let count = 0;
    for (;;) {
      // The enabled commands go first, as they leave no choice.
      while (this.front > 0) {
        const command = pending[--this.front];
        const group = groups[command];
        if (group < 0) continue;
        if (this.hasGroup[group] !== set) {
          if (count + 1 >= limit || (avoidsSeeds && this.wasSeed[group] === this.state)) return limit;
          this.hasGroup[group] = set;
          found[count++] = group;
          for (let other = this.firstEnabled[group]; other >= 0; other = this.nextEnabled[other]) this.add(other);
        }
        for (let at = starts[conflicts[command]]; at < starts[conflicts[command] + 1]; at++) this.addList(items[at]);
      }
      if (this.back === pending.length) break;
      this.addList(this.necessaryFor(pending[this.back++]));
    }
    this.found = this.chosen;
    this.chosen = found;
    return count;
  }

  /** The list that adds least to the set, of those from which a command must come before this disabled one. */
  private necessaryFor(command: number): number {
    const { starts, items } = this;
    const { guards, subjects, enablers, locations } = this.tables;
    let best = NO_LIST;
    let least = MAX_STAMP;
    for (let at = starts[guards[command]]; at < starts[guards[command] + 1] && least > 0; at++) {
      const condition = items[at];
      if (this.holds(condition)) continue;
      const subject = subjects[condition];
      // A process must leave its location before it can be at another.
      const leaving = subject >= 0 && subject < locations.length ? this.atLocation(subject, 1) : NO_LIST;
      for (let list = leaving, round = 0; round < 2; list = enablers[condition], round++) {
        const weight = list === NO_LIST ? least : this.weightOf(list, least);
        if (weight >= least) continue;
        best = list;
        least = weight;
      }
    }
    return best;
  }

  private weightOf(list: number, limit: number): number {
    const { starts, items, set } = this;
    if (this.hasList[list] === set) return 0;
    let weight = 0;
    let at = starts[list];
    for (; at < starts[list + 1] && weight < limit; at++) {
      const command = items[at];
      if (this.hasCommand[command] !== set) weight += this.isEnabled[command] === this.state ? ENABLED_WEIGHT : 1;
    }
    this.work += 1 + at - starts[list];
    return weight;
  }
}
