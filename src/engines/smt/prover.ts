import type { FlatState } from "../../system/flat/flat-system";
import type { FlatTerm } from "../../system/flat/terms";
import type { Task, Z3 } from "../solver";
import { BackwardSearch } from "./backward";
import { BitVectors, LooseBitVectors } from "./bit-vectors";
import { BoundedSearch } from "./bounded";
import { Candidates } from "./candidates";
import { type Certificate, certifies } from "./certificate";
import type { Formulas } from "./formulas";
import { type Guessing, inductiveFacts } from "./houdini";
import { Implications } from "./implication";
import { inductionStep } from "./induction";
import { Integers, isLinear } from "./integers";
import { Algebra } from "./linear";
import { type OpenSystem, termsOf, type Visit } from "./open-system";
import { originsOf } from "./origins";
import { type Conclusion, type Round, refine } from "./refinement";
import { Samples } from "./samples";
import { upTo } from "./shorten";
import { StepSolver } from "./step-solver";
import { Support } from "./support";
import { templatesOf } from "./templates";
import { Walker } from "./walker";

/** The walks from which invariants are first guessed. */
const SAMPLES = { walks: 12, length: 200 };
/** Later walks only look for violations, and grow to this length. */
const LONGEST_WALK = 6400;
/** About a quarter of a second for one guess. If that drops any and no proof follows, it is tried with more. */
const PATIENCE = { first: 700_000, growth: 8 };
/** Each term is watched at each location. A model with more of those pairs is large by its control, not its data. */
const MAX_GUESSES = 500_000;
/** Abstraction gets this much work before any guessing, since its invariants are the smaller. */
const HEAD_START = 800_000;
/** The shares of the work. */
const SHARES = { walks: 0.25, bounded: 1, abstraction: 1, guessing: 4, backward: 2, induction: 0.25, proof: 24 };

/** The states that one check must not reach. */
export interface Goal {
  readonly bad: FlatTerm;
  isOpen(): boolean;
  /** The path's last state is bad. */
  reached(path: readonly Visit[]): void;
  proved(certificate: Certificate, rounds: readonly Round[] | undefined): void;
}

interface Method {
  readonly task: Task<void>;
  readonly share: number;
  /** The work that it has had, divided by its share. */
  time: number;
  isWanted(): boolean;
}

/** Lets the methods take turns by their work, so that one hard question holds up none of the others. */
export class Prover {
  /** No run of so many statements reaches a goal that is still open. */
  depth = 0;
  private readonly methods = new Set<Method>();
  private readonly bitVectors: BitVectors;
  /** In which proofs are looked for. */
  private readonly make: Formulas;
  private readonly algebra: Algebra;
  private readonly guessing: Guessing;
  private readonly samples = new Samples();
  /** The strongest inductive invariant so far. */
  private facts: readonly FlatTerm[] = [];
  private now = 0;

  constructor(
    z3: Z3,
    private readonly system: OpenSystem,
    private readonly goals: readonly Goal[],
  ) {
    this.bitVectors = new BitVectors(z3);
    const terms = [...system.commands.flatMap(termsOf), ...goals.map(({ bad }) => bad)];
    this.make = isLinear(terms) ? new Integers(z3) : this.bitVectors;
    this.algebra = new Algebra(system.terms);
    this.guessing = {
      system,
      implications: new Implications(this.make, system, this.algebra),
      walker: new Walker(system),
    };
  }

  /** Until no goal is open. `onTurn` is called between slices of work. */
  run(onTurn: () => void): void {
    const { methods } = this;
    try {
      for (let walk = 0; walk < SAMPLES.walks; walk++) this.samples.states.push(...this.walk(SAMPLES.length));
      this.startOnFacts(SHARES.abstraction, (steps) => refine(steps, this.samples));
      this.now = HEAD_START / 2;
      this.start(this.searchBounded(), SHARES.bounded);
      this.now = HEAD_START;
      this.start(this.guess(), SHARES.guessing);
      this.start(this.walkOn(), SHARES.walks);
      while (this.open.length > 0) {
        const method = [...methods].reduce((one, other) => (other.time < one.time ? other : one));
        this.now = method.time;
        const { done, value } = method.isWanted() ? method.task.next() : method.task.return();
        if (done) methods.delete(method);
        else method.time += value / method.share;
        onTurn();
      }
    } finally {
      for (const { task } of methods) task.return();
    }
  }

  private get open(): Goal[] {
    return this.goals.filter((goal) => goal.isOpen());
  }

  private start(task: Task<void>, share: number, isWanted = (): boolean => true): void {
    this.methods.add({ task, share, time: this.now, isWanted });
  }

  private offer(path: readonly Visit[]): void {
    for (const goal of this.goals) {
      const reaching = goal.isOpen() && upTo(path, goal.bad);
      if (reaching) goal.reached(reaching);
    }
  }

  private walk(length: number): FlatState[] {
    const paths = this.system.initial.map((state) => this.guessing.walker.walk(state, length));
    for (const path of paths) this.offer(path);
    return paths.flat().map(({ state }) => state);
  }

  private *walkOn(): Task<void> {
    const { walker } = this.guessing;
    for (let length = SAMPLES.length; ; length = length < LONGEST_WALK ? 2 * length : SAMPLES.length) {
      const { work } = walker;
      this.walk(length);
      yield 1000 + 2 * (walker.work - work);
    }
  }

  private *searchBounded(): Task<void> {
    const search = new BoundedSearch(this.bitVectors, this.system);
    try {
      // To show that a round has no violation can be far harder than to find one in the next.
      for (let patience = PATIENCE.first; search.hasRoom; ) {
        search.addRound();
        yield 100 * this.system.commands.length;
        let isCovered = true;
        for (const goal of this.goals) {
          const path = goal.isOpen() ? yield* search.pathTo(goal.bad, patience) : "none";
          if (path === "unknown") isCovered = false;
          else if (path !== "none") this.offer(path);
        }
        if (isCovered) this.depth = search.rounds;
        else patience *= 2;
      }
    } finally {
      search.dispose();
    }
  }

  /** Starts a method for each open goal that builds on the facts, for as long as there are no stronger ones. */
  private startOnFacts(share: number, method: (steps: StepSolver) => Task<Conclusion>): void {
    const { facts } = this;
    for (const goal of this.open)
      this.start(this.strengthen(goal, method), share, () => goal.isOpen() && this.facts === facts);
  }

  private *strengthen(goal: Goal, method: (steps: StepSolver) => Task<Conclusion>): Task<void> {
    const { facts } = this;
    const steps = new StepSolver(this.make, this.system, this.algebra, facts, goal.bad);
    try {
      const conclusion = yield* method(steps);
      if (conclusion.kind === "path") this.offer(conclusion.path);
      // If guessed facts need no clause, `conclude` is at work already.
      if (conclusion.kind !== "safe" || (conclusion.clauses.length === 0 && facts.length > 0)) return;
      this.start(this.conclude(goal, [...facts, ...conclusion.clauses], conclusion.rounds), SHARES.proof, goal.isOpen);
    } finally {
      steps.solver.dispose();
    }
  }

  private *searchBackward(steps: StepSolver): Task<Conclusion> {
    const clauses = yield* new BackwardSearch(steps, this.guessing.walker, this.samples).clauses();
    return clauses ? { kind: "safe", clauses, rounds: [] } : { kind: "stuck" };
  }

  private *guess(): Task<void> {
    const { system, algebra } = this;
    const samples = this.samples.states;
    const templates = templatesOf(
      system,
      algebra,
      this.open.map(({ bad }) => bad),
      samples,
    );
    if (templates.indicators.length * templates.measures.length > MAX_GUESSES) {
      this.startOnFacts(SHARES.backward, (steps) => this.searchBackward(steps));
      return;
    }
    for (let patience = PATIENCE.first; ; patience *= PATIENCE.growth) {
      const candidates = new Candidates(system, algebra, templates);
      for (const state of samples) {
        candidates.add(state);
        yield templates.measures.length;
      }
      const { facts, isComplete } = yield* inductiveFacts(this.guessing, candidates, patience);
      this.facts = facts;
      for (const goal of this.open) {
        const isCurrent = (): boolean => goal.isOpen() && this.facts === facts;
        this.start(this.induct(goal), SHARES.induction, isCurrent);
        this.start(this.conclude(goal, facts), SHARES.proof, goal.isOpen);
      }
      this.startOnFacts(SHARES.backward, (steps) => this.searchBackward(steps));
      this.startOnFacts(SHARES.abstraction, (steps) => refine(steps, this.samples));
      if (isComplete) return;
      yield patience * PATIENCE.growth * SHARES.guessing;
    }
  }

  private *induct(goal: Goal): Task<void> {
    const { facts } = this;
    const step = yield* inductionStep(this.make, this.system, facts, goal.bad);
    if (!step?.depth) return;
    // The bounded search is the base case. Where no step is needed, `conclude` is at work already.
    while (this.depth < step.depth) yield PATIENCE.first;
    const needed = yield* new Support(this.system, this.guessing.implications, facts).closure(step.used);
    this.start(this.certify(goal, { facts: needed, depth: step.depth }), SHARES.proof, goal.isOpen);
  }

  /** Proves the goal if the facts, which are inductive, exclude it. */
  private *conclude(goal: Goal, facts: readonly FlatTerm[], rounds?: readonly Round[]): Task<void> {
    const support = new Support(this.system, this.guessing.implications, facts);
    if (yield* support.exclude(goal.bad))
      yield* this.certify(goal, { facts: yield* support.closure(), depth: 0 }, rounds);
  }

  private *certify(goal: Goal, certificate: Certificate, rounds?: readonly Round[]): Task<void> {
    const { system, bitVectors } = this;
    const origins = originsOf(system, [...certificate.facts, goal.bad]);
    const check = (make: BitVectors): Task<boolean> => certifies(make, system, certificate, goal.bad, origins);
    const isRight = (yield* check(new LooseBitVectors(bitVectors.z3))) || (yield* check(bitVectors));
    if (!isRight) throw new Error("a proof failed its check");
    goal.proved(certificate, rounds);
  }
}
