import { entry } from "../../base/memo";
import type { FlatState, FlatSystem, Rule } from "../../system/flat/flat-system";
import { alternativesOf } from "../../system/flat/split";
import { equationOf, type FlatTerm, isTruth, joinedBy, partsOf } from "../../system/flat/terms";
import { type Action, Actions, NOTHING } from "./diagrams/actions";
import { type Diagram, EMPTY, Forest } from "./diagrams/forest";
import { EVERYWHERE, Images, type Relation } from "./diagrams/images";
import { Saturation } from "./diagrams/saturation";
import { countOf, firstTuple, levelsOf, singleton } from "./diagrams/tuples";

export type Direction = "forward" | "backward";

/** Of the memory, for what remains of rules. They lie on the JavaScript heap, which has a limit of its own. */
const ACTION_SHARE = 1 / 4;
const MAX_ACTION_BYTES = 2 ** 29;

/** Of a condition that is tested in one pass. */
const MOST_PARTS = 100;

/** Sets of the states of a flat system, with its slots in one order, from the root down. */
export class StateSpace {
  readonly forest: Forest;
  private readonly actions: Actions;
  private readonly images: Record<Direction, Images>;
  private readonly known = new Map<Rule, Action>();
  private readonly filters = new Map<FlatTerm, (set: Diagram) => Diagram>();
  private relationCount = 0;

  constructor(
    readonly system: FlatSystem,
    readonly order: readonly number[],
    maxBytes: number,
    onProgress?: (moreBytes: number) => void,
  ) {
    const levelOf = system.variables.map(() => -1);
    for (const [level, slot] of order.entries()) levelOf[slot] = level;
    const actionBytes = Math.min(ACTION_SHARE * maxBytes, MAX_ACTION_BYTES);
    this.forest = new Forest(maxBytes - actionBytes, onProgress);
    this.actions = new Actions(levelOf, actionBytes, this.forest);
    this.images = {
      forward: new Images(this.forest, this.actions, false),
      backward: new Images(this.forest, this.actions, true),
    };
  }

  /** A measure of the time spent that is the same in every run. */
  get work(): number {
    return this.forest.work;
  }

  get bytes(): number {
    return this.forest.bytes + this.actions.bytes;
  }

  setOf(state: FlatState): Diagram {
    return singleton(
      this.forest,
      this.order.map((slot) => state[slot]),
    );
  }

  initial(): Diagram {
    return this.system.initial.reduce((set, state) => this.forest.union(set, this.setOf(state)), EMPTY);
  }

  /** One state of a set that is not empty. */
  pick(set: Diagram): FlatState {
    return this.stateOf(firstTuple(this.forest, set));
  }

  has(set: Diagram, state: FlatState): boolean {
    return this.order.reduce((node, slot) => this.forest.childOf(node, state[slot]), set) !== EMPTY;
  }

  count(set: Diagram): bigint {
    return countOf(this.forest, set);
  }

  relation(rules: readonly Rule[]): Relation {
    const byLevel = Array.from({ length: this.order.length + 1 }, (): Action[] => []);
    for (const rule of rules) byLevel[this.topOf(rule)].push(this.actionOf(rule));
    const lowest = byLevel.findLastIndex((all) => all.some((action) => action !== NOTHING));
    const events = Int32Array.from(byLevel.slice(0, lowest + 1), (all) => this.actions.choice(all));
    return { id: this.relationCount++, events };
  }

  /** The states within the bound that are one step from the set. Only forwards can the bound be `EVERYWHERE`. */
  step(direction: Direction, relation: Relation, set: Diagram, bound: Diagram): Diagram {
    return this.images[direction].step(relation, 0, set, bound);
  }

  /** The set, which must lie within the bound, and all that paths within the bound lead to. */
  closure(direction: Direction, relation: Relation, set: Diagram, bound: Diagram): Diagram {
    const saturation = this.saturation(direction, relation, set, bound);
    saturation.advance(Infinity);
    return saturation.reached;
  }

  /** As `closure`, a part at a time. Unless it is `EVERYWHERE`, no other may begin before it is done. */
  saturation(direction: Direction, relation: Relation, set: Diagram, bound: Diagram): Saturation {
    return new Saturation(this.forest, this.images[direction], relation, set, bound);
  }

  /** The states of a path within the bound, from the set to one of the goals. It need not be short. */
  path(relation: Relation, set: Diagram, goals: Diagram, bound: Diagram): FlatState[] | undefined {
    const tuples = this.saturation("forward", relation, set, bound).pathTo(goals, this.images.backward);
    return tuples?.map((tuple) => this.stateOf(tuple));
  }

  /** The states of the set in which the condition is true. */
  where(condition: FlatTerm, set: Diagram): Diagram {
    if (set === EMPTY) return set;
    return entry(this.filters, condition, () => this.filterFor(this.system.terms.truth(condition)))(set);
  }

  /** Tells of many rules whether they lead from some state of the set to another within it, or if `mayLeave`, to any. */
  tester(set: Diagram, mayLeave: boolean): (rule: Rule) => boolean {
    const levels = levelsOf(this.forest, set);
    return (rule) => {
      const [action, top] = [this.actionOf(rule), this.topOf(rule)];
      const leads = (node: Diagram): boolean =>
        this.images.forward.image(action, top, node, mayLeave ? EVERYWHERE : node) !== EMPTY;
      return set !== EMPTY && levels[top].some(leads);
    };
  }

  private stateOf(tuple: readonly number[]): FlatState {
    const state = this.system.initial[0].slice();
    for (const [level, value] of tuple.entries()) state[this.order[level]] = value;
    return state;
  }

  private actionOf(rule: Rule): Action {
    return entry(this.known, rule, () => this.actions.of(rule));
  }

  private topOf(rule: Rule): number {
    const action = this.actionOf(rule);
    return Math.min(this.order.length, this.actions.tops[action]);
  }

  /**
   * Alternatives are tested each at its own level. A large condition is taken apart, since what remains of it on the way
   * down would differ from path to path. Its parts are prepared only if some state gets as far.
   */
  private filterFor(condition: FlatTerm): (set: Diagram) => Diagram {
    const { forest } = this;
    const { terms } = this.system;
    if (condition.kind === "constant") return (set) => (condition === terms.true ? set : EMPTY);
    const options = joinedBy("||", condition);
    if (options.length === 1 && isLarge(condition)) {
      const denied = equationOf(condition);
      if (denied?.value === 0 && isTruth(denied.term)) {
        return (set) => forest.difference(set, this.where(denied.term, set));
      }
      const parts = joinedBy("&&", condition);
      const halves = [parts.slice(0, parts.length >> 1), parts.slice(parts.length >> 1)].map((half) => terms.all(half));
      if (parts.length > 1) return (set) => this.where(halves[1], this.where(halves[0], set));
    }
    const large = new Set(options.length > 1 ? options.filter(isLarge) : []);
    const guards = options.flatMap((option) => (large.has(option) ? [] : alternativesOf(terms, option)));
    const relation = this.relation(guards.map((guard) => ({ guard, writes: [] })));
    return (set) =>
      [...large].reduce(
        (found, option) => forest.union(found, this.where(option, set)),
        this.step("forward", relation, set, EVERYWHERE),
      );
  }
}

function isLarge(condition: FlatTerm): boolean {
  return partsOf([condition]).length > MOST_PARTS;
}
