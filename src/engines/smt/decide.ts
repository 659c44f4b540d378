import { within } from "../../base/limits";
import { type FlatState, Unsupported } from "../../system/flat/flat-system";
import { valueIn } from "../../system/flat/terms";
import { isSafety, type SafetyCheck } from "../check";
import type { Engine, Problem, Supervisor } from "../engine";
import { breachIn } from "../flat-runs";
import { type CheckResult, NO_FIGURES, unsearched, type Verdict } from "../result";
import { SOLVER_BYTES, Z3 } from "../solver";
import { giveUp, obstacleSentence, smtEngine } from "./engine";
import type { OpenSystem } from "./open-system";
import { type Goal, Prover } from "./prover";
import { shortened } from "./shorten";
import { provedByStateEquation } from "./state-equation";
import { Subject } from "./subject";
import { Wording } from "./wording";

/** Some seconds. */
const STATE_EQUATION_WORK = 20_000_000;

/** A run has reached a state for which the flat system is wrong. */
class Outgrown extends Error {
  constructor(readonly state: FlatState) {
    super("a flat system is outgrown");
  }
}

/** The work on some checks, which share a system, its invariants and its bounded search. */
class Session {
  private readonly started = performance.now();
  private readonly decided = new Set<SafetyCheck>();
  private readonly invariants: readonly SafetyCheck[];
  private readonly subjectWith: (hasInputs: boolean) => Subject;
  private subject: Subject;
  private depth = 0;

  constructor(
    private readonly problem: Problem,
    private readonly checks: readonly SafetyCheck[],
    private readonly supervisor: Supervisor,
    private readonly z3: Z3,
  ) {
    const invariants = checks.filter((check) => check.kind === "invariant");
    this.invariants = invariants;
    const conditions = invariants.map(({ invariant }) => invariant);
    this.subjectWith = (hasInputs) => new Subject(problem, conditions, hasInputs);
    this.subject = this.subjectWith(true);
  }

  run(): void {
    const { supervisor, z3 } = this;
    this.tryStateEquation();
    while (this.checks.some((check) => this.isOpen(check))) {
      const { subject } = this;
      const system = subject.system();
      if (!system) {
        this.subject = this.subjectWith(false);
        continue;
      }
      if (system.initial.length === 0 || system.failsAtStart) this.judgeStart(system);
      if (system.initial.length === 0) return;
      const prover = new Prover(
        z3,
        system,
        this.checks.map((check) => this.goalOf(system, check)),
      );
      try {
        prover.run(() => {
          this.depth = Math.max(this.depth, prover.depth);
          const open = this.checks.flatMap((check) => (this.isOpen(check) ? check.check : []));
          supervisor.progress(open, { states: 0, transitions: 0, depth: this.depth, bytes: z3.bytes });
        });
      } catch (error) {
        if (!(error instanceof Outgrown)) throw error;
        for (const condition of system.outgrown) {
          if (valueIn(error.state, condition)) subject.flattener.learn(error.state, condition);
        }
      }
    }
  }

  /** The checks take turns, so that a hard one holds up no other. */
  private tryStateEquation(): void {
    const {
      z3,
      problem: { model },
    } = this;
    const { net } = model;
    const tasks = new Map(net && this.checks.map((check) => [check, provedByStateEquation(z3, model, net, check)]));
    for (let work = 0; tasks.size > 0 && work < STATE_EQUATION_WORK; ) {
      for (const [check, task] of tasks) {
        const { done, value } = this.isOpen(check) ? task.next() : task.return(false);
        if (done) tasks.delete(check);
        else work += value;
        if (done && value) this.report(check, { kind: "holds" });
      }
    }
    for (const task of tasks.values()) task.return(false);
  }

  private isOpen(check: SafetyCheck): boolean {
    return !this.decided.has(check) && this.supervisor.isWanted(check.check);
  }

  /** An initial value is a run-time error. */
  private judgeStart({ initial }: OpenSystem): void {
    for (const check of this.checks.filter((one) => this.isOpen(one))) {
      if (check.kind === "assertions") this.report(check, { kind: "violated", run: { choices: [] } });
      else if (initial.length === 0) this.report(check, { kind: "holds" });
    }
  }

  /** A proof must also show that the system is never outgrown, since nothing else that it says would count. */
  private goalOf(system: OpenSystem, check: SafetyCheck): Goal {
    const { terms, faults, invariants, isDeadlock } = system;
    const outgrown = terms.any(system.outgrown);
    let violation = check.kind === "deadlock" ? isDeadlock : terms.any(faults.map(({ guard }) => guard));
    if (check.kind === "invariant") violation = breachIn(system, invariants[this.invariants.indexOf(check)]);
    const bad = terms.or(outgrown, violation);
    return {
      bad,
      isOpen: () => this.isOpen(check),
      reached: (found) => {
        const path = shortened(system, found, bad);
        const { state } = path[path.length - 1];
        if (valueIn(state, outgrown)) throw new Outgrown(state);
        const met = check.kind === "assertions" ? faults.filter(({ guard }) => valueIn(state, guard)) : [];
        const further = met.sort((a, b) => a.steps.length - b.steps.length).at(0)?.steps ?? [];
        this.report(check, { kind: "violated", run: this.subject.runOf(path, further) });
      },
      proved: ({ facts, depth }, rounds = []) => {
        const wording = new Wording(this.subject.instances, system);
        const refinements = rounds.map(({ steps, predicates }) => ({
          steps,
          predicates: predicates.map((one) => wording.text(one)),
        }));
        this.report(
          check,
          { kind: "holds" },
          { proof: { invariant: wording.facts(facts), induction: depth, refinements } },
        );
      },
    };
  }

  private report(check: SafetyCheck, verdict: Verdict, more: Pick<CheckResult, "proof"> = {}): void {
    this.decided.add(check);
    const figures = { ...NO_FIGURES, bytes: this.z3.bytes, seconds: (performance.now() - this.started) / 1000 };
    this.supervisor.report({
      results: [{ check: check.check, verdict, ...figures, notes: [], ...more }],
      warnings: [],
    });
  }
}

async function decide(problem: Problem, supervisor: Supervisor): Promise<void> {
  const checks = problem.checks.filter(isSafety);
  const names = checks.map(({ check }) => check);
  if (supervisor.maxBytes < SOLVER_BYTES) {
    supervisor.report({ results: names.map((check) => unsearched(check, "memory-limit")), warnings: [] });
    return;
  }
  supervisor.progress(names, { states: 0, transitions: 0, depth: 0, bytes: SOLVER_BYTES });
  const module = await supervisor.loadSolver?.();
  if (module === undefined) return smtEngine.decide(problem, supervisor);
  if (typeof module === "string") return giveUp(problem, supervisor, `The smt engine was not tried: ${module}.`);
  const z3 = new Z3(module, supervisor.maxBytes);
  try {
    within(supervisor.limits, () => new Session(problem, checks, supervisor, z3).run());
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    giveUp(problem, supervisor, obstacleSentence(error.message));
  } finally {
    z3.dispose();
  }
}

/** `smtEngine` as a thread runs it. Only the thread's bundle has this code. */
export const solvingEngine: Engine = { ...smtEngine, decide };
