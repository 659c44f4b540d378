import { entry } from "../../base/memo";
import type { Command, CommandOf, SourceStep } from "../../system/command";
import type { TransitionSystem } from "../../system/system";
import { not, type Term, unfailing, ZERO } from "../../system/term";
import type { StateVariable } from "../../system/variable";
import { type Box, type Cell, type Permutation, relative, renaming } from "../action";
import { blame } from "./blame";
import {
  Comparison,
  type Difference,
  MAX_LISTED,
  type Mapping,
  type Scope,
  type Setting,
  valuesIn,
} from "./comparison";
import { Diagrams, MAX_WORK, Undecided } from "./diagrams";

/** Why a permutation was not proved an automorphism. */
export type Flaw =
  /** It does not map the region onto itself. */
  | { readonly kind: "shape" }
  | { readonly kind: "property" }
  | { readonly kind: "step"; readonly pid: number; readonly step?: SourceStep }
  | { readonly kind: "undecided" };

/** The work that several proofs share. */
export interface Budget {
  left: number;
}

/** One comparison that must come out even. */
interface Obligation extends Omit<Scope, "maxListed"> {
  readonly compare: (comparison: Comparison) => Difference | undefined;
  /** Undefined for the property. */
  readonly pid?: number;
}

/**
 * How many values of data to branch on, tried in turn. Few suit most steps; none suit those that compute with much
 * data; a sum or a maximum over all processes needs them all.
 */
const PRECISIONS = [8, 2, MAX_LISTED];
/** Most obligations take less. */
const FIRST_ALLOWANCE = 2 ** 12;

type Turn = CommandOf<"turn">;

/** The choices among processes, of which the first that is executable is made. */
function roundsOf(next: Command): Turn[][] {
  if (next.kind === "first") return next.options().flatMap(roundsOf);
  const options = next.kind === "choice" ? next.options() : [next];
  const turns = options.filter((option) => option.kind === "turn");
  if (turns.length < options.length) throw new Undecided();
  return [turns];
}

/**
 * Proves that a permutation π is an automorphism of a system within a region: for every state s there, π(s) is there
 * too, it looks the same to the property, and process π(p) has the steps from π(s) that p has from s, permuted.
 *
 * It shows only that each step from s has its image among those from π(s). That suffices, because π permutes a finite
 * set: going on to π²(s), π³(s) and so forth leads back to s, so none of the inclusions on the way can be strict.
 */
export class Prover {
  /** The events that a permuted run need not have, though the run itself does. */
  readonly unevenEvents = new Set<number>();
  /** Whether some step in the region escapes. */
  mayEscape = false;
  /** By the value of the control variable: what sufficed last time. */
  private readonly recipes = new Map<number | undefined, { readonly maxListed: number; readonly work: number }>();
  /** The values of control variables at which earlier permutations failed. Others are likely to fail there too. */
  private readonly suspects = new Set<number | undefined>();

  constructor(
    private readonly system: TransitionSystem,
    private readonly setting: Setting,
    readonly budget: Budget,
  ) {}

  /** Undefined if the permutation is an automorphism. */
  flawOf(permutation: Permutation): Flaw | undefined {
    return this.discharge(permutation, (box) => [...this.ofProperty(box), ...this.ofSteps(box, permutation)]);
  }

  /** Whether a process has an ample set in s exactly when its counterpart has one in π(s). */
  keepsAmpleSets(permutation: Permutation, { ampleSets }: TransitionSystem): boolean {
    const { action } = this.setting;
    const terms = new Map(ampleSets().map(({ turn, applies }) => [turn.kind === "turn" ? turn.process : -1, applies]));
    const ofSets = (box: Box): Obligation[] =>
      [...terms].map(([pid, applies]) => {
        const counterpart = terms.get(action.movedPid(permutation, pid)) ?? ZERO;
        return { box, agent: action.agentOf(pid), compare: (comparison) => comparison.ofTerms(applies, counterpart) };
      });
    return !terms.has(-1) && !this.discharge(permutation, ofSets);
  }

  keepsTruth(permutation: Permutation, condition: Term): boolean {
    return !this.discharge(permutation, (box) => [this.ofTerm(box, unfailing(condition))]);
  }

  private ofTerm(box: Box, term: Term): Obligation {
    return { box, agent: -1, compare: (comparison) => comparison.ofTerms(term, term) };
  }

  private ofProperty(box: Box): Obligation[] {
    const { invariants, labels, validEnd, claim } = this.system;
    const terms: Term[] = [...invariants.map(unfailing), ...labels.map(not), not(validEnd), claim?.ended ?? ZERO];
    return [
      ...terms.map((term) => this.ofTerm(box, term)),
      ...(claim ? this.ofCommand(box, claim.location, claim.step, claim.step) : []),
    ];
  }

  private ofSteps(box: Box, permutation: Permutation): Obligation[] {
    const { action, variables } = this.setting;
    const counters = new Map(
      variables.all.flatMap((one) => (one.role === "control" ? [[one.owner?.process, one]] : [])),
    );
    return roundsOf(this.system.next).flatMap((turns) =>
      turns.flatMap((turn) => {
        const counterpart = turns.find(({ process }) => process === action.movedPid(permutation, turn.process));
        if (!counterpart) throw new Undecided();
        return this.ofCommand(box, counters.get(turn.process), turn, counterpart, turn.process);
      }),
    );
  }

  /** A location at a time, which keeps the diagrams small. */
  private ofCommand(
    box: Box,
    counter: StateVariable | undefined,
    command: Command,
    counterpart: Command,
    pid?: number,
  ): Obligation[] {
    const slot = counter?.firstSlot ?? 0;
    const values = counter && valuesIn(this.setting, box, slot, MAX_LISTED);
    const agent = pid === undefined ? -1 : this.setting.action.agentOf(pid);
    const compare = (comparison: Comparison): Difference | undefined => comparison.ofCommands(command, counterpart);
    return (values?.map((value) => ({ slot, value })) ?? [undefined]).map((at) => ({ box, at, agent, pid, compare }));
  }

  private discharge(permutation: Permutation, obligationsIn: (box: Box) => Obligation[]): Flaw | undefined {
    try {
      const mapping = this.mappingOf(permutation);
      if (!mapping) return { kind: "shape" };
      const urgency = ({ at, agent, pid }: Obligation): number =>
        pid === undefined ? 2 : 4 * Number(this.suspects.has(at?.value)) + Number(permutation[agent] !== agent);
      const obligations = this.setting.region.boxes.flatMap(obligationsIn).sort((a, b) => urgency(b) - urgency(a));
      for (const obligation of obligations) {
        const flaw = this.flawIn(obligation, mapping);
        if (!flaw) continue;
        this.suspects.add(obligation.at?.value);
        return flaw;
      }
      return undefined;
    } catch (error) {
      if (error instanceof Undecided) return { kind: "undecided" };
      throw error;
    }
  }

  /** Any precision gives a proof, at costs that differ a hundredfold, so they take turns with rising allowances. */
  private flawIn(obligation: Obligation, mapping: Mapping): Flaw | undefined {
    const { compare, pid, at } = obligation;
    const { budget, recipes } = this;
    const recipe = recipes.get(at?.value) ?? { maxListed: PRECISIONS[0], work: FIRST_ALLOWANCE };
    const open = new Set([recipe.maxListed, ...PRECISIONS]);
    let flaw: Flaw = { kind: "undecided" };
    for (let { work } = recipe; open.size > 0 && budget.left > 0 && work <= MAX_WORK; work *= 4) {
      for (const maxListed of open) {
        const diagrams = new Diagrams(Math.min(budget.left, work));
        const comparison = new Comparison(diagrams, this.setting, mapping, { ...obligation, maxListed });
        try {
          const difference = compare(comparison);
          if (!difference) {
            for (const event of comparison.unevenEvents()) this.unevenEvents.add(event);
            this.mayEscape ||= comparison.mayEscape;
            recipes.set(at?.value, { maxListed, work });
            return undefined;
          }
          flaw = pid === undefined ? { kind: "property" } : { kind: "step", pid, step: blame(comparison, difference) };
          // The difference is real unless it may be due to opaque data.
          for (const other of open) if (other <= maxListed || other < comparison.fewestOpaque) open.delete(other);
        } catch (error) {
          if (!(error instanceof Undecided)) throw error;
          if (!diagrams.isExhausted) open.delete(maxListed);
        } finally {
          budget.left -= diagrams.work;
        }
      }
    }
    return open.size > 0 ? { kind: "undecided" } : flaw;
  }

  /**
   * Undefined unless the permutation maps cells to cells one to one, guards with them, and each box and the escapes
   * onto themselves. Products of such permutations then act just as `Action` says that they do.
   */
  private mappingOf(permutation: Permutation): Mapping | undefined {
    const { action } = this.setting;
    const [targets, sources] = [new Map<number, Cell>(), new Map<number, Cell>()];
    const renamings = new Map<number, (value: number) => number>();
    const guarded = new Map<number, Cell[]>();
    this.budget.left -= action.cells.length;
    if (this.budget.left < 0) throw new Undecided();
    for (const cell of action.cells) {
      const { slot, guard, family, base } = cell;
      const [target, renamed] = [action.movedCell(permutation, cell), renaming(permutation, family)];
      if (!target || !renamed || sources.has(target.slot) || targets.has(slot)) return undefined;
      if (target.guard !== (guard && action.movedCell(permutation, guard))) return undefined;
      if (guard?.family.namings.length || (base !== 0 && (guard || renamed.size > 0))) return undefined;
      if (!this.isAlike(cell, target, renamed) || !this.keepsAcceptance(cell, renamed)) return undefined;
      targets.set(slot, target);
      sources.set(target.slot, cell);
      if (guard) entry(guarded, guard.slot, () => []).push(cell);
      if (renamed.size > 0) renamings.set(slot, (value) => renamed.get(value) ?? value);
      else if (base !== target.base) renamings.set(slot, (value) => (value === 0 ? 0 : value - base + target.base));
    }
    return { targets, sources, renamings, guarded };
  }

  /** The claim's location may name an agent too. */
  private keepsAcceptance({ variable, agents }: Cell, renamed: ReadonlyMap<number, number>): boolean {
    const { claim } = this.system;
    if (variable !== claim?.location) return true;
    const classOf = (location: number): string => `${claim.isAccepting(location)} ${claim.mayCycle(location)}`;
    return agents.length === 0 && [...renamed].every(([from, to]) => classOf(from) === classOf(to));
  }

  private isAlike(cell: Cell, target: Cell, renamed: ReadonlyMap<number, number>): boolean {
    const { setting } = this;
    const { boxes, escapes } = setting.region;
    const text = (one: Cell, values: readonly number[] | undefined): string => {
      const { type } = one.variable;
      const { low, high } = setting.bounds.get(one.variable) ?? {};
      return `${type.bits} ${type.signed} ${values?.map((value) => relative(one, value)) ?? [low, "to", high]}`;
    };
    const isInvariant = (box: Box): boolean => {
      const most = renamed.size > 0 ? MAX_LISTED : 1;
      const [own, others] = [valuesIn(setting, box, cell.slot, most), valuesIn(setting, box, target.slot, most)];
      // A place in a queue that is beyond the bounds is never in use.
      const isUnused =
        cell.variable.lengthIn &&
        cell.slot - cell.variable.firstSlot >= (setting.bounds.get(cell.variable.lengthIn)?.high ?? 0);
      const isClosed = [...renamed].every(([from, to]) => own && own.includes(from) === own.includes(to));
      return text(cell, own) === text(target, others) && (isClosed || isUnused === true);
    };
    return (
      boxes.every(isInvariant) &&
      text(cell, escapes.get(cell.slot) ?? []) === text(target, escapes.get(target.slot) ?? [])
    );
  }
}
