/** Decides a question by short searches in many orders, as in swarm verification (Holzmann, Joshi and Groce, 2011). */

import { entry } from "../base/memo";
import type { Run } from "../compile/stepper/types";
import { ctlVerdict, explain } from "../engines/ctl/explanation";
import { NormalForm } from "../engines/ctl/normal-form";
import type { Verdict } from "../engines/result";
import type { CtlFormula } from "../ir/formula";
import { type Condition, nodesIn } from "../ir/net";
import { translate } from "../ltl2ba/translate";
import { LocalCtl } from "./local-ctl";
import { pathAutomaton } from "./local-ltl";
import type { Markings } from "./markings";
import { findPath, type PathAutomaton } from "./path-search";
import { goalOf, goalVerdict, type Question, runOf } from "./questions";
import type { Firings, StateEquation } from "./state-equation";
import { strategyFor } from "./strategies";
import { findNearest, findPump, listAll } from "./tree-search";
import { realise, walkInRounds } from "./walks";

/** The work of the shortest attempts: some hundred steps in a small net. */
const FIRST_WORK = 100_000;
/** In a large net, less would not pay for setting an attempt up. */
const LEAST_WORK_PER_NODE = 500;
/** As many as there are strategies. */
const ATTEMPTS_OF_ONE_SIZE = 10;
const LONGEST_ATTEMPTS = 3;
/** About 50 ms, and 15,000 markings of a small net. */
const SMALL_WORK = 30_000_000;
/** In markings times nodes, since an engine's states have every place. */
const SMALL_LISTING = 10_000_000;
/** In a large net, a breadth-first search may take about as long as reading it did. */
const NEAREST_WORK_PER_NODE = 10_000;
const INNER_SHARES = [1 / 8, 1 / 64, 1 / 4096];

const BY_STRUCTURE = "That follows from the initial state and from what the state equation says of all reachable ones.";

/** The searches that start from the initial marking. */
function searchesIn(formula: CtlFormula): number {
  if (/^[AE]/.test(formula.kind)) return 1;
  if ("left" in formula) return searchesIn(formula.left) + searchesIn(formula.right);
  return "operand" in formula ? searchesIn(formula.operand) : 0;
}

export class LocalSearch {
  private readonly automata = new Map<string, PathAutomaton | undefined>();

  constructor(
    readonly markings: Markings,
    private readonly equation: StateEquation,
    /** By check, how many attempts it has had. */
    private readonly attempts = new Map<string, number>(),
  ) {}

  /** Each call goes on with other and longer attempts. */
  decide(question: Question, work: number): Verdict | undefined {
    const atoms = question.atoms.map(({ condition }) => condition);
    const goal = goalOf(question);
    const solution = goal && this.equation.solve(goal.condition, work / 2);
    const found = goal && this.quickly(question, goal.condition, solution, work);
    if (goal && found) return goalVerdict(question, goal, found === "none" ? undefined : found);
    this.automata.delete(question.check);
    return this.repeat(question.check, work, (attempt, length) => {
      const firings = attempt % 3 === 1 && solution !== "none" ? solution : undefined;
      const strategy = strategyFor(this.markings, attempt, firings);
      if (question.kind === "ltl") {
        const automaton = entry(this.automata, question.check, () => this.automatonOf(question, atoms));
        const found = automaton && findPath(this.markings, automaton, 0, strategy, this.markings.work + length);
        if (Array.isArray(found)) return { kind: "holds" };
        return found && { kind: "violated", run: runOf(found.transitions, found.cycleStart) };
      }
      const innerShare = INNER_SHARES[attempt % INNER_SHARES.length];
      const { markings, equation } = this;
      const [ctl, form] = [
        new LocalCtl(atoms, {
          markings,
          equation,
          strategy,
          number: attempt,
          work: length / Math.max(1, searchesIn(question.formula) / 2),
          innerShare,
        }),
        new NormalForm(),
      ];
      const value = ctl.holds(form.of(question.formula, true), 0);
      if (value === undefined) return undefined;
      const evidence = ctl.evidence(form.of(question.formula, value));
      if (goal) return goalVerdict(question, goal, value === goal.isWanted ? evidence.run : undefined);
      if (value && evidence.stages.length === 0) return { kind: "holds" };
      const texts = question.atoms.map(({ text }) => text);
      return ctlVerdict(
        question.text,
        value ? "holds" : "fails",
        evidence.run,
        question.isSimplified && evidence.stages.length === 0 && !evidence.remainder
          ? BY_STRUCTURE
          : explain(evidence, texts, "none"),
      );
    });
  }

  /** Whether any engine's search of all markings is over at once. */
  isSmall(): boolean {
    const { markings } = this;
    return (listAll(markings, SMALL_WORK)?.states ?? Infinity) * nodesIn(markings.net) <= SMALL_LISTING;
  }

  /** A run that gains tokens for ever, or a proof that there is none. */
  pump(work: number): Run | "none" | undefined {
    const deep = (attempt: number, length: number): Run | "none" | undefined =>
      findPump(this.markings, length, strategyFor(this.markings, attempt));
    return findPump(this.markings, work / 2) ?? this.repeat(" pump", work / 2, deep);
  }

  private quickly(
    { check }: Question,
    goal: Condition,
    solution: Firings | "none" | undefined,
    work: number,
  ): Run | "none" | undefined {
    if (solution === "none") return solution;
    const { markings } = this;
    const most = Math.max(SMALL_WORK, NEAREST_WORK_PER_NODE * nodesIn(markings.net));
    const nearest = findNearest(markings, check === "deadlock" ? "dead" : goal, Math.min(work / 4, most));
    return nearest ?? (solution && realise(markings.net, solution, goal)) ?? walkInRounds(markings.net, goal, work / 4);
  }

  /** Tries every strategy briefly, then ten times as long, and so on. */
  private repeat<Result>(
    key: string,
    work: number,
    once: (attempt: number, length: number) => Result | undefined,
  ): Result | undefined {
    const { markings } = this;
    const least = Math.max(FIRST_WORK, LEAST_WORK_PER_NODE * nodesIn(markings.net));
    for (let length = least, isLast = work < least && least > FIRST_WORK; !isLast; length *= ATTEMPTS_OF_ONE_SIZE) {
      isLast = 2 * ATTEMPTS_OF_ONE_SIZE * length > work;
      for (let count = 0; count < (isLast ? LONGEST_ATTEMPTS : ATTEMPTS_OF_ONE_SIZE); count++) {
        const attempt = this.attempts.get(key) ?? 0;
        this.attempts.set(key, attempt + 1);
        markings.clear();
        const result = once(attempt, isLast ? work / LONGEST_ATTEMPTS : length);
        if (result) return result;
      }
    }
    return undefined;
  }

  private automatonOf({ formula }: Question & { kind: "ltl" }, atoms: readonly Condition[]): PathAutomaton | undefined {
    const translation = translate({ kind: "not", operand: formula });
    return translation.kind === "translated" ? pathAutomaton(translation.automaton, atoms, this.markings) : undefined;
  }
}
