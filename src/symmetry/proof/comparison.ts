import { entry } from "../../base/memo";
import { truncate } from "../../ir/expression";
import { domainValues } from "../../ir/intervals";
import type { Command } from "../../system/command";
import type { Term } from "../../system/term";
import { type Bounds, elementsWithin, type VariableTable } from "../../system/variable";
import { type Action, type Box, type Cell, type Region, relative } from "../action";
import { type Diagram, type Diagrams, Undecided } from "./diagrams";
import { type Branch, Execution, type Schedule } from "./execution";

/** What a proof is about, whichever permutation it is for. */
export interface Setting {
  readonly variables: VariableTable;
  readonly bounds: Bounds;
  readonly region: Region;
  readonly action: Action;
  readonly schedule: Schedule;
}

/** One permutation, cell by cell. */
export interface Mapping {
  readonly targets: ReadonlyMap<number, Cell>;
  readonly sources: ReadonlyMap<number, Cell>;
  /** By source slot, for the cells that may hold a name. */
  readonly renamings: ReadonlyMap<number, (value: number) => number>;
  /** By source slot: the cells that it guards. */
  readonly guarded: ReadonlyMap<number, readonly Cell[]>;
}

/** The states that one comparison covers, and how it represents them. */
export interface Scope {
  readonly box: Box;
  /** Narrows the box to one value of a slot. */
  readonly at?: { readonly slot: number; readonly value: number };
  /** The agent that moves, whose slots are best tested first. */
  readonly agent: number;
  /** Data with more values than this is opaque. */
  readonly maxListed: number;
}

/** Where the step from a state does something that the step from the permuted state does not. */
export interface Difference {
  readonly condition: Diagram;
  readonly outcome?: Branch;
}

/** Names, locations and lengths are branched on up to this many values. */
export const MAX_LISTED = 256;
/** Levels are handed out in blocks of this size, one for each agent. */
const BLOCK = 2 ** 20;

/** The values that a slot has in a box, unless there are more than `most`. */
export function valuesIn(
  { variables, bounds }: Setting,
  box: Box,
  slot: number,
  most: number,
): readonly number[] | undefined {
  const variable = variables.owners[slot];
  const [listed, domain] = [box.get(slot), bounds.get(variable)];
  if (listed) return listed;
  if (!domain || variable.storage !== "state" || slot - variable.firstSlot >= elementsWithin(bounds, variable))
    return [0];
  const { low, high, only } = domain;
  if (only || high - low >= most) return only;
  return Array.from({ length: high - low + 1 }, (_, index) => truncate(low + index, variable.type));
}

/** Executes a command from any state s, and its counterpart from π(s), with both results as functions of s. */
export class Comparison {
  readonly plain: Execution;
  readonly permuted: Execution;
  mayEscape = false;
  /** The least number of values of a slot that was left opaque. */
  fewestOpaque = Number.POSITIVE_INFINITY;
  private readonly initials = new Map<number, Diagram>();
  private readonly images = new Map<number, Diagram>();

  constructor(
    readonly diagrams: Diagrams,
    private readonly setting: Setting,
    readonly mapping: Mapping,
    private readonly scope: Scope,
  ) {
    const { variables, schedule } = setting;
    const initial = (slot: number): Diagram => entry(this.initials, slot, () => this.unknown(slot));
    const image = (slot: number): Diagram => entry(this.images, slot, () => this.imageAt(slot, initial));
    this.plain = new Execution(diagrams, initial, variables, schedule);
    this.permuted = new Execution(diagrams, image, variables, schedule);
  }

  ofTerms(term: Term, counterpart: Term): Difference | undefined {
    const { diagrams: d } = this;
    const condition = d.not(d.same(this.plain.observe(term), this.permuted.observe(counterpart)));
    return condition === d.false ? undefined : { condition };
  }

  /**
   * Shows that if the command escapes, so does its counterpart; and otherwise that each successor t lies in the region
   * and π(t) is a successor of π(s), and that the counterpart is executable, and fails, whenever the command does.
   */
  ofCommands(command: Command, counterpart: Command): Difference | undefined {
    const { diagrams: d, plain, permuted } = this;
    const [executable, alsoExecutable] = [plain.complete(command), permuted.complete(counterpart)];
    const escapes = this.escapes(plain);
    this.mayEscape = escapes !== d.false;
    const unmatched = d.without(escapes, this.escapes(permuted));
    if (unmatched !== d.false) return { condition: unmatched };
    for (const outcome of plain.outcomes) {
      const wanted = d.without(outcome.guard, escapes);
      const condition = d.or(this.outside(outcome, wanted), this.unanswered(outcome, wanted));
      if (condition !== d.false) return { condition, outcome };
    }
    const lacking = [
      d.without(executable, alsoExecutable),
      d.without(plain.failed, permuted.failed),
      d.without(plain.faulty, permuted.faulty),
    ];
    const condition = d.without(d.or(lacking[0], d.or(lacking[1], lacking[2])), escapes);
    return condition === d.false ? undefined : { condition };
  }

  /** The events that may happen in one of the two executions and not in the other. */
  unevenEvents(): number[] {
    const [own, others] = [this.plain.events, this.permuted.events];
    return [...own.keys(), ...others.keys()].filter(
      (event) => own.get(event)?.condition !== others.get(event)?.condition,
    );
  }

  /** For each slot in which π(outcome) can differ from the answer, where it does not. */
  *agreements(outcome: Branch, answer: Branch): Generator<[slot: number, agrees: Diagram]> {
    const { diagrams: d, plain, permuted } = this;
    const { targets, guarded } = this.mapping;
    const moved = (slot: number): number => targets.get(slot)?.slot ?? slot;
    const slots = new Set(answer.store.keys());
    for (const slot of outcome.store.keys()) {
      slots.add(moved(slot));
      for (const cell of guarded.get(slot) ?? []) slots.add(moved(cell.slot));
    }
    for (const slot of slots) {
      if (this.setting.variables.owners[slot].storage !== "state") continue;
      d.spend();
      const image = this.imageAt(slot, (source) => plain.valueAt(outcome.store, source));
      yield [slot, d.same(image, permuted.valueAt(answer.store, slot))];
    }
  }

  /** The part of `wanted` in which no successor of π(s) is known to be π(outcome). */
  private unanswered(outcome: Branch, wanted: Diagram): Diagram {
    const { diagrams: d } = this;
    const likeness = ({ guard, store }: Branch): number =>
      2 * Number(guard === outcome.guard) + Number(store.size === outcome.store.size);
    let open = wanted;
    for (const answer of this.permuted.outcomes.toSorted((one, other) => likeness(other) - likeness(one))) {
      let answered = d.and(open, answer.guard);
      if (answered === d.false) continue;
      for (const [, agrees] of this.agreements(outcome, answer)) {
        answered = d.and(answered, agrees);
        if (answered === d.false) break;
      }
      open = d.without(open, answered);
      if (open === d.false) break;
    }
    return open;
  }

  /** The part of `wanted` in which the outcome lies in no box. */
  private outside({ store }: Branch, wanted: Diagram): Diagram {
    const { diagrams: d, scope } = this;
    let open = wanted;
    for (const box of new Set([scope.box, ...this.setting.region.boxes])) {
      let inside = open;
      for (const slot of box === scope.box ? store.keys() : box.keys()) {
        const values = box.get(slot);
        if (values && inside !== d.false) inside = d.and(inside, this.among(this.plain.valueAt(store, slot), values));
      }
      open = d.without(open, inside);
    }
    return open;
  }

  private escapes({ outcomes }: Execution): Diagram {
    const { diagrams: d } = this;
    let escapes = d.false;
    for (const [slot, values] of this.setting.region.escapes) {
      for (const { guard, store } of outcomes) {
        const value = store.get(slot);
        if (value) escapes = d.or(escapes, d.and(guard, this.among(value, values)));
      }
    }
    return escapes;
  }

  private among(value: Diagram, values: readonly number[]): Diagram {
    return this.diagrams.map(value, (one) => Number(values.includes(one)));
  }

  /** The slot's value in the permuted state. */
  private imageAt(slot: number, valueAt: (slot: number) => Diagram): Diagram {
    const { diagrams: d, mapping } = this;
    const source = mapping.sources.get(slot);
    if (!source) return valueAt(slot);
    const { guard, family } = source;
    const value = valueAt(source.slot);
    const rename = mapping.renamings.get(source.slot);
    if (!rename) return value;
    const used = guard ? d.map(valueAt(guard.slot), (at) => Number(family.isUsed?.(relative(guard, at)))) : d.true;
    return d.ite(used, d.map(d.ite(used, value, d.false), rename), value);
  }

  /** The slot's value before the step. What selects comes before what is selected, and each agent's slots together. */
  private unknown(slot: number): Diagram {
    const { diagrams: d, setting, scope } = this;
    if (slot === scope.at?.slot) return d.constant(scope.at.value);
    if (this.initials.size === BLOCK) throw new Undecided();
    const variable = setting.variables.owners[slot];
    const cell = setting.action.bySlot.get(slot);
    const other = cell?.agents.findLast((agent) => agent !== scope.agent);
    const isScalar = variable.count === 1 || (cell !== undefined && cell.family.namings.length > 0);
    const level = (other === undefined ? Number(!isScalar) : 2 + other) * BLOCK + this.initials.size;
    const isData = variable.role === "data" && !cell?.family.namings.length;
    const values = valuesIn(setting, scope.box, slot, isData ? scope.maxListed : MAX_LISTED);
    if (values) return d.listed(level, values);
    const domain = setting.bounds.get(variable) ?? variable.domain;
    if (isData) this.fewestOpaque = Math.min(this.fewestOpaque, domain.high - domain.low + 1);
    return d.opaque(`slot ${slot}`, domainValues({ domain, type: variable.type }), level);
  }
}
