import { Interrupted } from "../../../base/limits";
import type { Rule } from "../../../system/flat/flat-system";
import { type FlatTerm, NO_SLOT, Terms } from "../../../system/flat/terms";
import { enlarged, type Forest } from "./forest";

/** A relation between the tails of two states, from some level down: the number of a rule, or of a choice of them. */
export type Action = number;

export const NOTHING: Action = 0;
export const IDENTITY: Action = 1;

/** A write whose value depends on lower levels. For each value that `probe` finds there, `moves` says how to go on. */
interface Lookahead {
  readonly probe: Action;
  readonly value: FlatTerm;
  readonly rest: Rule;
}

/** Measured, with their keys. */
const BYTES_PER_ACTION = 400;
const BYTES_PER_TERM = 250;
/** Evaluating a rule takes about as long as this many operations on diagrams. */
const WORK_PER_RULE = 10;
/** Actions share a word of the cache with the kind of operation. */
export const MAX_ACTIONS = 2 ** 27;

/**
 * Relations that are never built. A rule is evaluated partially for the value of each edge that a search meets, and what
 * remains of it is again a rule, which is made once and so can be a key of the cache. A choice of rules goes down the
 * levels together as far as they agree. Values that depend on lower levels are split as in Colange and others, "Towards
 * distributed software model-checking using decision diagrams", 2013. Here a term's slots are levels, 0 being the root.
 */
export class Actions {
  /** The highest level that each action reads or writes. Replaced when it grows. */
  tops = new Int32Array(64).fill(NO_SLOT);
  /** Lists of moves: the offset of the list's end, then each move's new value and action. Replaced when it grows. */
  moves = new Int32Array(1024);
  private movesEnd = 0;
  /** Open addressing; an entry is an action, a value and a list of moves. */
  private table = new Int32Array(1024);
  private tableCount = 0;
  private readonly terms = new Terms();
  private readonly imported = new Map<FlatTerm, FlatTerm>();
  private readonly definitions: (Rule | readonly Action[] | Lookahead)[] = [[], { guard: this.terms.true, writes: [] }];
  private readonly numbers = new Map<string, Action>([[`${this.terms.true.id}`, IDENTITY]]);
  private members = 0;

  constructor(
    private readonly levelOf: readonly number[],
    private readonly maxBytes: number,
    private readonly forest: Forest,
  ) {}

  get bytes(): number {
    const words = this.tops.length + this.moves.length + this.table.length + 4 * this.members;
    return 4 * words + BYTES_PER_ACTION * this.definitions.length + BYTES_PER_TERM * this.terms.count;
  }

  /** The action of a rule over slots. */
  of({ guard, writes }: Rule): Action {
    const { terms, levelOf } = this;
    const toLevel = (part: FlatTerm): FlatTerm | undefined =>
      part.kind === "slot" ? terms.slot(levelOf[part.slot], part) : undefined;
    const translated = (term: FlatTerm): FlatTerm => terms.rewrite(term, toLevel, this.imported);
    return this.rule(
      translated(guard),
      writes
        .map(({ slot, value }) => ({ slot: levelOf[slot], value: translated(value) }))
        .sort((a, b) => a.slot - b.slot),
    );
  }

  /** Of actions that are rules. */
  choice(rules: readonly Action[]): Action {
    const members = [...new Set(rules)].filter((rule) => rule !== NOTHING).sort((a, b) => a - b);
    if (members.length <= 1) return members[0] ?? NOTHING;
    const key = `|${members}`;
    const known = this.numbers.get(key);
    if (known !== undefined) return known;
    this.members += members.length;
    const top = members.reduce((least, member) => Math.min(least, this.tops[member]), NO_SLOT);
    return this.define(key, members, top);
  }

  /**
   * The offset in `moves` of what the action does to this value at its top level. A move with a negative action is the
   * complement of a lookahead, and has the probe in place of a new value.
   */
  movesOf(action: Action, value: number): number {
    const { table } = this;
    const mask = table.length - 4;
    for (let entry = entryOf(action, value) & mask; table[entry] !== NOTHING; entry = (entry + 4) & mask) {
      if (table[entry] === action && table[entry + 1] === value) return table[entry + 2];
    }
    return this.tabulate(action, value);
  }

  /** What a probe has found, once it is below the last level. */
  foundBy(probe: Action): number {
    return (this.definitions[probe] as Rule).writes[0].value.low;
  }

  private rule(guard: FlatTerm, writes: Rule["writes"]): Action {
    if (guard === this.terms.false) return NOTHING;
    let key = `${guard.id}`;
    let top = guard.first;
    for (const { slot, value } of writes) {
      key += ` ${slot}=${value.id}`;
      top = Math.min(top, slot, value.first);
    }
    return this.numbers.get(key) ?? this.define(key, { guard, writes }, top);
  }

  private define(key: string | undefined, definition: Rule | readonly Action[] | Lookahead, top: number): Action {
    const action = this.definitions.length;
    if (action === MAX_ACTIONS) throw new Interrupted("memory-limit");
    if (action === this.tops.length) this.tops = enlarged(this.tops, 2 * action);
    this.tops[action] = top;
    this.definitions.push(definition);
    if (key !== undefined) this.numbers.set(key, action);
    return action;
  }

  private tabulate(action: Action, value: number): number {
    if (this.bytes > this.maxBytes) throw new Interrupted("memory-limit");
    const definition = this.definitions[action];
    const level = this.tops[action];
    let moves: number[];
    if ("guard" in definition) moves = this.movesOfRule(definition, level, value);
    else if ("probe" in definition) {
      const { terms } = this;
      const { guard, writes } = definition.rest;
      const next = this.rule(terms.and(guard, terms.binary("==", definition.value, terms.constant(value))), writes);
      moves = [value, next];
    } else moves = this.movesOfChoice(definition, level, value);
    const list = this.movesEnd;
    this.movesEnd += 1 + moves.length;
    if (this.movesEnd > this.moves.length) this.moves = enlarged(this.moves, 2 * this.movesEnd);
    this.moves[list] = this.movesEnd;
    this.moves.set(moves, list + 1);
    if (++this.tableCount > this.table.length >> 3) {
      const old = this.table;
      this.table = new Int32Array(2 * old.length);
      for (let at = 0; at < old.length; at += 4) if (old[at] !== NOTHING) this.enter(old[at], old[at + 1], old[at + 2]);
    }
    this.enter(action, value, list);
    return list;
  }

  private enter(action: Action, value: number, list: number): void {
    const { table } = this;
    const mask = table.length - 4;
    let entry = entryOf(action, value) & mask;
    while (table[entry] !== NOTHING) entry = (entry + 4) & mask;
    table[entry] = action;
    table[entry + 1] = value;
    table[entry + 2] = list;
  }

  private movesOfRule(rule: Rule, level: number, value: number): number[] {
    const { terms } = this;
    const done = new Map<FlatTerm, FlatTerm>();
    const known = (part: FlatTerm): FlatTerm | undefined => {
      if (part.first !== level) return part;
      return part.kind === "slot" ? terms.constant(value) : undefined;
    };
    const guard = terms.rewrite(rule.guard, known, done);
    const writes =
      guard === terms.false
        ? []
        : rule.writes.map((write) => {
            const rest = terms.rewrite(write.value, known, done);
            return rest === write.value ? write : { slot: write.slot, value: rest };
          });
    this.forest.spend(WORK_PER_RULE + writes.length + 2 * done.size);
    if (guard === terms.false) return [];
    if (writes[0]?.slot !== level) return [value, this.rule(guard, writes)];
    const written = writes[0].value;
    if (written.kind === "constant") return [written.value, this.rule(guard, writes.slice(1))];
    const probe = this.rule(terms.true, [{ slot: NO_SLOT, value: written }]);
    return [probe, ~this.define(undefined, { probe, value: written, rest: { guard, writes: writes.slice(1) } }, level)];
  }

  private movesOfChoice(members: readonly Action[], level: number, value: number): number[] {
    const byValue = new Map<number, Action[]>();
    const lookaheads: number[] = [];
    const add = (written: number, next: Action): void => {
      if (next < 0) lookaheads.push(written, next);
      else if (!byValue.get(written)?.push(next)) byValue.set(written, [next]);
    };
    for (const member of members) {
      if (this.tops[member] > level) {
        add(value, member);
        continue;
      }
      const list = this.movesOf(member, value);
      if (this.moves[list] > list + 1) add(this.moves[list + 1], this.moves[list + 2]);
    }
    this.forest.spend(WORK_PER_RULE + members.length);
    const sorted = [...byValue].sort(([a], [b]) => a - b);
    return [...sorted.flatMap(([written, rules]) => [written, this.choice(rules)]), ...lookaheads];
  }
}

function entryOf(action: Action, value: number): number {
  return (Math.imul(action, 0x9e3779b1) >>> 6) + (Math.imul(value, 0x01000193) << 2);
}
