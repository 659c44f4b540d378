import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import type { TransitionSystem } from "../system";
import type { StateVariable } from "../variable";
import { slotTerm } from "./evaluator";
import { type Branch, Cuts, Executor } from "./executor";
import {
  type FlatState,
  type FlatSystem,
  NO_PROCESS,
  type Observation,
  type Occurrence,
  type Rule,
  Unsupported,
} from "./flat-system";
import { Guesses } from "./guesses";
import { split } from "./split";
import { type FlatTerm, slotsRead, Terms } from "./terms";

const MAX_COMMANDS = 200_000;
/** A walk that looks for new processes ends after this many steps without one. */
const PATIENCE = 40;

/** What one pass over the system gives. */
interface Pass {
  readonly executor: Executor;
  readonly isExecutable: FlatTerm;
  readonly validEnd: Observation;
  readonly invariants: readonly Observation[];
  readonly labels: readonly Observation[];
  readonly claim?: { readonly executor: Executor; readonly ended: Observation };
}

/** Turns a transition system without ample sets into flat commands, again whenever they prove to be outgrown. */
export class Flattener {
  private readonly terms = new Terms();
  private readonly guesses = new Guesses();
  private readonly cuts = new Cuts();
  /** In an inner state, the number of the cut; otherwise 0. */
  private readonly cut: StateVariable;
  private readonly initial: readonly FlatState[];
  private readonly failsAtStart: boolean;

  constructor(private readonly system: TransitionSystem) {
    this.cut = system.variables.declare({ name: "cut", type: { bits: 24, signed: false }, role: "control" });
    const zero = new Int32Array();
    const executor = this.executor(zero);
    executor.start(system.initial);
    this.failsAtStart = executor.found.faults.length > 0;
    this.initial = executor.found.branches.map((branch) => this.after(zero, branch));
    // A net's one process starts no other, and each step of a walk would try all its transitions.
    for (const state of system.isNet ? [] : this.initial) this.walk(state);
  }

  /** Widens the guesses by a state in which this one of `outgrown` is true. */
  learn(state: FlatState, outgrown: FlatTerm): void {
    for (const slot of slotsRead([outgrown])) this.guesses.add(slot, state[slot], false);
    this.walk(state);
  }

  flatten(): FlatSystem {
    for (;;) {
      this.guesses.startPass();
      const pass = this.pass();
      if (!this.guesses.isStale) return this.finish(pass);
    }
  }

  private executor(state?: FlatState, cuts = this.cuts): Executor {
    return new Executor(this.terms, this.guesses, this.system.variables, cuts, state);
  }

  private after(state: FlatState, { writes, cut }: Branch): FlatState {
    const next = new Int32Array(this.system.variables.owners.length);
    next.set(state);
    for (const { slot, value } of writes) next[slot] = value.low;
    next[this.cut.firstSlot] = cut;
    return next;
  }

  /** Runs the model for a while, one process for as long as it starts others, to see which come to exist. */
  private walk(from: FlatState): void {
    let [state, favourite] = [from, NO_PROCESS];
    for (let idle = 0; idle < PATIENCE; idle++) {
      const executor = this.executor(state);
      const cut = state[this.cut.firstSlot];
      if (cut === 0) executor.start(this.system.next);
      else executor.resumeAt(cut);
      const { branches, newProcesses } = executor.found;
      if (branches.length === 0) return;
      checkpoint(state.length);
      const { owners } = this.system.variables;
      const starts = ({ writes }: Branch): boolean =>
        writes.some(
          ({ slot, value }) => owners[slot].role === "control" && owners[slot].owner && !state[slot] && value.low,
        );
      const starter = branches.find(starts);
      const next = starter ?? branches.find(({ process }) => process === favourite) ?? branches[idle % branches.length];
      if (starter && starter.process !== NO_PROCESS) favourite = starter.process;
      if (newProcesses > 0) idle = 0;
      if (idle === PATIENCE >> 1) favourite = NO_PROCESS;
      state = this.after(state, next);
    }
  }

  private pass(): Pass {
    const { system, terms } = this;
    const executor = this.executor();
    const isAt = (cut: number): FlatTerm => terms.equals(slotTerm(terms, this.cut, this.cut.firstSlot), cut);
    const isExecutable = executor.start(system.next, isAt(0));
    const resumed = new Set<number>();
    for (const { cut } of executor.found.branches) {
      if (executor.found.branches.length > MAX_COMMANDS)
        throw new Unsupported("a model whose steps have very many cases");
      if (cut === 0 || resumed.has(cut)) continue;
      resumed.add(cut);
      executor.resumeAt(cut, isAt(cut));
    }
    const observe = executor.observe.bind(executor);
    const [invariants, labels] = [system.invariants.map(observe), system.labels.map(observe)];
    const found = { executor, isExecutable, validEnd: observe(system.validEnd), invariants, labels };
    if (!system.claim) return found;
    const claim = { executor: this.executor(undefined, new Cuts()), ended: observe(system.claim.ended) };
    claim.executor.start(system.claim.step);
    return { ...found, claim };
  }

  /** The slots that never change become constants, and computed indices are split. */
  private finish({ executor: { found }, claim, ...pass }: Pass): FlatSystem {
    const { terms, system, cut } = this;
    const variables = [...system.variables.owners];
    const initial = this.initial.map((state) => Int32Array.from(variables, (_, slot) => state[slot] ?? 0));
    const scratch = [...new Set(found.branches.flatMap(({ writes }) => writes.map(({ slot }) => slot)))].filter(
      (slot) => variables[slot].storage === "scratch",
    );
    const branches = found.branches.map((branch) => {
      const isResumed = branch.process === NO_PROCESS;
      const cleared = isResumed && branch.cut === 0 ? scratch.map((slot) => ({ slot, value: terms.false })) : [];
      const moved = isResumed || branch.cut !== 0 ? [{ slot: cut.firstSlot, value: terms.constant(branch.cut) }] : [];
      return { ...branch, writes: [...branch.writes, ...cleared, ...moved] };
    });
    const claimBranches = claim?.executor.found.branches ?? [];
    const varying = new Set(
      [...variables.keys()].filter((slot) => initial.some((state) => state[slot] !== initial[0][slot])),
    );
    const start = (slot: number): FlatTerm => terms.constant(initial[0]?.[slot] ?? 0);
    for (const { writes } of [...branches, ...claimBranches]) {
      for (const { slot, value } of writes) if (value !== start(slot)) varying.add(slot);
    }
    const done = new Map<FlatTerm, FlatTerm>();
    const folded = (term: FlatTerm): FlatTerm =>
      terms.rewrite(
        term,
        (part) => (part.kind === "slot" && !varying.has(part.slot) ? start(part.slot) : undefined),
        done,
      );
    const piecesOf = ({ guard, writes }: Rule): Rule[] =>
      split(terms, {
        guard: folded(guard),
        writes: writes.flatMap(({ slot, value }) => (varying.has(slot) ? { slot, value: folded(value) } : [])),
      });
    const observation = ({ value, fails }: Observation): Observation => ({
      value: folded(value),
      fails: folded(fails),
    });
    const isPossible = (guard: FlatTerm): boolean => guard !== terms.false;
    const marks = new Map<number, Occurrence[]>();
    for (const { event, guard, process } of found.marks)
      entry(marks, event, () => []).push({ guard: folded(guard), process });
    const isInner = folded(terms.truth(slotTerm(terms, cut, cut.firstSlot)));
    const outgrown = [...found.outgrown, ...(claim?.executor.found.outgrown ?? [])];
    let count = 0;
    return {
      terms,
      slots: [...varying].sort((a, b) => a - b),
      variables,
      initial,
      failsAtStart: this.failsAtStart,
      commands: branches.flatMap(({ process, steps, ...rule }) =>
        piecesOf(rule).map(({ guard, writes }) => {
          if (++count > MAX_COMMANDS) throw new Unsupported("a model whose steps have very many cases");
          return { guard, writes, reads: slotsRead([guard, ...writes.map(({ value }) => value)]), process, steps };
        }),
      ),
      faults: found.faults
        .map((fault) => ({ ...fault, guard: folded(fault.guard) }))
        .filter(({ guard }) => isPossible(guard)),
      outgrown: [...new Set(outgrown.map(folded))].filter(isPossible),
      isInner,
      isDeadlock: terms.all(
        [isInner, folded(pass.isExecutable), folded(pass.validEnd.value)].map((part) => terms.not(part)),
      ),
      marks,
      invariants: pass.invariants.map(observation),
      labels: pass.labels.map(observation),
      claim: claim && {
        commands: claimBranches.some((branch) => branch.cut !== 0) ? undefined : claimBranches.flatMap(piecesOf),
        ended: folded(claim.ended.value),
      },
    };
  }
}
