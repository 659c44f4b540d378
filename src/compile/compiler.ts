import type { Machine, Miss } from "../machine/machine";
import { createMachine } from "../machine/runtime";
import { groupsOf, workOf } from "../por/stubborn/groups";
import type { StubbornPlan } from "../por/stubborn/plan";
import type { TransitionSystem } from "../system/system";
import type { Bounds } from "../system/variable";
import type { Evidence } from "./bounds/evidence";
import { BoundsLearner, WriteObserver } from "./bounds/learner";
import { withoutGuessedValues } from "./bounds/narrowing";
import { sampleByWalks } from "./bounds/sampling";
import { type Generated, generate } from "./codegen/generate";
import { Explainer } from "./explainer";
import { InterpretedMachine } from "./interpreted-machine";
import { PackedCodec, type StateCodec } from "./layout/codec";
import { type Layout, wordsFor } from "./layout/layout";
import type { Quotient, QuotientSource } from "./quotient";
import type { SystemSource } from "./source";
import type { StubbornTrial } from "./stubborn-trial";

export interface CompilerOptions {
  /** Where machines note the events that have happened. */
  readonly marks: Uint8Array;
  /** Every step marks its events, though they have happened before, so that the caller can clear and count them. */
  readonly marksAlways?: boolean;
  readonly fair?: boolean;
  /** What earlier searches of the model have seen. It never decides a verdict. */
  readonly seen?: Evidence;
  /** For the whole search. */
  readonly maxBytes: number;
  /** The states that are interpreted before code is generated. */
  readonly interpretedStates?: number;
  readonly maxEagerLocations?: number;
  /** For a search that looks only for faults, events, broken invariants and perhaps deadlocks. */
  readonly stubborn?: StubbornOptions;
  readonly onCode?: (source: string) => void;
}

export interface StubbornOptions {
  readonly deadlock: boolean;
  /** Whether every event that can happen must be marked. */
  readonly events: boolean;
  /** They are tried once the search is large, or much sooner if they are "likely" to pay. "forced" needs no trial. */
  readonly use: "tried" | "likely" | "forced";
}

/** A machine, and what it takes to read its states. */
export interface Compiled {
  readonly machine: Machine;
  readonly codec: StateCodec;
  readonly isInterpreted: boolean;
  /** Those of generated code. */
  readonly bounds?: Bounds;
  /** Its successors stand for classes of states. */
  readonly isQuotient?: boolean;
  /** Unless it is interpreted. */
  readonly layout?: Layout;
  /** The size of a packed state. */
  readonly stateBytes: () => number;
  /** What the machine itself keeps. */
  readonly bytes: () => number;
  readonly explainer: () => Explainer;
}

type Code = Generated & { readonly system: TransitionSystem; readonly bounds: Bounds; readonly groupCount: number };

/** The interpreter takes about as long for these as generating code and starting again does. */
const INTERPRETED_STATES = 200;
/** States with long steps or many values count as several. */
const WRITES_PER_STATE = 40;
/** Preparing generated code takes as long as interpreting this many states, for each variable. */
const STATES_PER_VARIABLE = 2;
/** Walks stop after this many writes without a new value. The first only look for processes. */
const PATIENCE = { first: 300, later: 1000 };
/** After this many searches have left their bounds, the interpreter assumes nothing about values. */
const MAX_LOOSE_BREACHES = 3;
const FIRST_MAX_FAN_OUT = 1024;
/** Stubborn sets are tried when the search has done this much work, and again whenever that has grown by the factor. */
const TRIAL = { tried: 50e6, likely: 2e6, forced: 0, factor: 4 };
/** To estimate that work from the states: their successors, and how much dearer stubborn sets make each. */
const USUAL_SUCCESSORS = 3;
const STUBBORN_COST = 8;

/**
 * Supplies the machines for one search. The first is the interpreter, which finishes small searches and samples large
 * ones. Those start again on generated code, and again whenever they outgrow its bounds. A process that was not
 * foreseen sends the search back to the interpreter, for twice as long, since that finds all the others in one go.
 */
export class Compiler {
  private readonly learner: BoundsLearner;
  private interpretedStates: number;
  private patience = PATIENCE.later;
  private isInterpreting = true;
  private breaches = 0;
  private maxFanOut = FIRST_MAX_FAN_OUT;
  private hasStarted = false;
  private interpreted:
    | { readonly system: TransitionSystem; readonly bounds: Bounds; readonly observer: WriteObserver }
    | undefined;
  private generated: Code | undefined;
  private loaded: Pick<Compiled, "machine" | "codec"> | undefined;
  private trial: StubbornTrial | undefined;
  private trialWork: number;
  /** A trial was cut short by a miss, and goes on as soon as there is new code. */
  private isTrialDue = false;
  private stubborn: StubbornPlan | undefined;
  private quotients: QuotientSource | undefined;
  private quotient: Quotient | undefined;

  constructor(
    readonly source: SystemSource,
    private readonly options: CompilerOptions,
  ) {
    this.learner = new BoundsLearner(source, options.seen);
    this.interpretedStates = options.interpretedStates ?? INTERPRETED_STATES;
    this.trialWork = TRIAL[options.stubborn?.use ?? "tried"];
  }

  /** The number of stored states at which `improve` is due. */
  get reviewAt(): number {
    if (!this.isInterpreting) {
      const { generated, options } = this;
      if (generated && this.isTrialDue) return 0;
      if (!options.stubborn || options.stubborn.use === "forced" || !generated) return Number.POSITIVE_INFINITY;
      const workPerState =
        (this.stubborn ? STUBBORN_COST : 1) * workOf(generated.groupCount, generated.layout.words, USUAL_SUCCESSORS);
      return this.trialWork / workPerState;
    }
    const variables = this.options.interpretedStates === undefined ? (this.interpreted?.bounds.size ?? 0) : 0;
    return Math.max(this.interpretedStates, STATES_PER_VARIABLE * variables);
  }

  /** False if the latest machine's reduction rests on bounds that its search has left: "complete" then proves nothing. */
  get isSound(): boolean {
    return !this.isInterpreting || !this.source.reduced || !this.interpreted?.observer.breach;
  }

  compile(): Compiled {
    return this.isInterpreting ? this.interpret() : this.load();
  }

  /** Prepares for another search after one that was complete but not sound. */
  revise(): void {
    this.breaches++;
    this.interpreted = undefined;
  }

  /** Loads what `compile` or `improve` is about to need, and a small search does not. */
  async prepare(): Promise<void> {
    const { stubborn, marks } = this.options;
    if (!stubborn || (!this.loaded && stubborn.use !== "forced")) return;
    const { StubbornTrial } = await import("./stubborn-trial");
    this.trial ??= new StubbornTrial(
      this.quotient?.system ?? this.source.system,
      {
        deadlock: stubborn.deadlock,
        starts: this.source.isOpen,
        marks: stubborn.events ? marks : undefined,
      },
      stubborn.use === "likely",
    );
  }

  /** Whether there is a better machine for a search that has proved large. It may throw `Outgrown`. */
  improve(): boolean {
    if (!this.isInterpreting) return this.reviewStubbornSets();
    if (this.options.stubborn?.use === "forced") this.stubborn ??= this.trial?.plan();
    const { source, learner, interpreted } = this;
    sampleByWalks(interpreted?.system ?? source.system, learner.seen, this.patience);
    // With more processes known the reduction may be far better, and still more may come.
    if (interpreted?.observer.breach === "control" && this.options.interpretedStates === undefined)
      this.interpretLonger();
    else this.isInterpreting = false;
    this.interpreted = undefined;
    return true;
  }

  /** Has generated code search a quotient from now on, wherever there is one. False if there is none as yet. */
  divide(quotients: QuotientSource): boolean {
    const quotient = this.generated && quotients.under(this.generated.bounds, this.quotient);
    if (!quotient) return false;
    this.quotients = quotients;
    this.adopt(quotient);
    return true;
  }

  /** False if the machine that it takes would not fit in the memory. */
  learn(miss: Miss): boolean {
    if (this.quotient && this.quotients?.isRefutedBy(miss)) {
      this.generated = this.quotient = undefined;
      return true;
    }
    switch (miss.kind) {
      case "interpreter":
        return this.improve();
      case "loopStates":
      case "symmetry":
        return false;
      case "fanOut":
        this.maxFanOut *= 4;
        return 4 * this.maxFanOut * (this.generated?.layout.words ?? 1) <= Math.min(this.options.maxBytes / 2, 2 ** 31);
      case "value": {
        const variable = this.source.system.variables.all[miss.variable];
        this.learner.learn(variable, miss.value);
        this.generated = this.quotient = undefined;
        if (variable.role === "control" && this.options.interpretedStates === undefined) this.interpretLonger();
        return true;
      }
    }
  }

  /** Stubborn sets are planned for one system, so they are tried afresh. */
  private adopt(quotient: Quotient | undefined): void {
    this.quotient = quotient;
    this.isTrialDue ||= this.stubborn !== undefined;
    this.generated = this.stubborn = this.trial = undefined;
  }

  private reviewStubbornSets(): boolean {
    const { trial, generated, loaded, stubborn: plan, quotient } = this;
    if (!trial || !generated || !loaded) return false;
    const machineWith = (other?: StubbornPlan): Machine =>
      this.machineOf(this.generate(generated.bounds, other), quotient);
    this.isTrialDue = true;
    const isForced = this.options.stubborn?.use === "forced";
    const wanted = isForced ? (plan ?? trial.plan()) : trial.review({ ...loaded, plan, machineWith }, this.trialWork);
    const isAllowed = (): boolean =>
      quotient?.allowsStubbornSets(withoutGuessedValues(generated.bounds), generated, this.machineOf(generated)) ??
      true;
    this.stubborn = wanted && (plan || isAllowed()) ? wanted : undefined;
    this.isTrialDue = false;
    this.trialWork *= TRIAL.factor;
    if (this.stubborn === plan) return false;
    this.generated = this.generate(generated.bounds, this.stubborn);
    return true;
  }

  private interpretLonger(): void {
    // Beyond this the interpreter's states would fill its memory first.
    this.isInterpreting = this.interpretedStates < this.options.maxBytes / 1024;
    this.interpretedStates = 2 * Math.min(this.reviewAt, this.options.maxBytes);
    this.patience = Math.ceil(this.interpretedStates);
  }

  private get room(): { maxFanOut: number; maxLoopBytes: number } {
    return { maxFanOut: this.maxFanOut, maxLoopBytes: Math.min(this.options.maxBytes / 4, 2 ** 30) };
  }

  private interpret(): Compiled {
    const { source, learner, options } = this;
    if (source.isOpen && !this.hasStarted) sampleByWalks(source.system, learner.seen, PATIENCE.first);
    this.hasStarted = true;
    const bounds =
      this.interpreted?.bounds ??
      (source.reduced && this.breaches < MAX_LOOSE_BREACHES ? learner.loose() : learner.widest());
    const system = this.interpreted?.system ?? source.reduced?.(bounds) ?? source.system;
    const observer = new WriteObserver(learner.seen, bounds);
    this.interpreted = { system, bounds, observer };
    const maxWrites = WRITES_PER_STATE * Math.max(this.reviewAt, INTERPRETED_STATES);
    const { marks, fair = false } = options;
    const machine = new InterpretedMachine(system, {
      ...this.room,
      marks,
      fair,
      observer,
      maxWrites,
      maxBytes: options.maxBytes / 2,
    });
    return {
      ...{ machine, codec: machine, isInterpreted: true },
      stateBytes: () => 4 * wordsFor(learner.widest()),
      bytes: () => machine.bytes,
      explainer(): Explainer {
        machine.release();
        return new Explainer(system, machine, machine);
      },
    };
  }

  /**
   * Ample sets may rest on a guess because a search that follows them finds any write that breaks it. Stubborn sets head
   * only for their goals. Beside them ample sets therefore assume nothing of values, and each start of a process is a goal.
   */
  private generate(bounds: Bounds, stubborn: StubbornPlan | undefined): Code {
    const source = this.quotient ?? this.source;
    const system = source.reduced?.(stubborn ? withoutGuessedValues(bounds) : bounds) ?? source.system;
    const { marks, marksAlways, fair = false, maxEagerLocations } = this.options;
    return {
      ...generate(system, bounds, { marks, marksAlways, fair, maxEagerLocations, stubborn }),
      system,
      bounds,
      groupCount: groupsOf(system.next).members.length,
    };
  }

  private machineOf(code: Code, quotient?: Quotient): Machine {
    const { describe, print } = quotient?.over(code) ?? code;
    return createMachine(describe(this.room), print());
  }

  private load(): Compiled {
    if (!this.generated) {
      const narrow = this.learner.narrow();
      if (this.quotients && !this.quotient) this.adopt(this.quotients.under(narrow));
      if (this.options.stubborn?.use === "forced" && !this.quotient) this.stubborn = this.trial?.plan();
      this.generated = this.generate(this.quotient?.bounds ?? narrow, this.stubborn);
      this.options.onCode?.(this.generated.describe(this.room).source);
    }
    const { generated, quotient } = this;
    const { system, layout, bounds } = generated;
    const machine = this.machineOf(generated, quotient);
    const codec = new PackedCodec(layout, system.variables);
    this.loaded = { machine, codec };
    return {
      ...{ machine, codec, isInterpreted: false, bounds, isQuotient: quotient !== undefined, layout },
      stateBytes: () => 4 * layout.words,
      bytes: () => 0,
      explainer: () =>
        quotient?.explainer(generated, codec, this.machineOf(generated)) ?? new Explainer(system, codec, machine),
    };
  }
}
