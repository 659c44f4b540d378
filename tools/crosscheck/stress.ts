import type { CheckResult } from "../../src/engines/result";
import type { Model } from "../../src/ir/model";
import type { SearchThread, StoreKind } from "../../src/machine/search";
import { AS_IF_LARGE, byFairness, type Comparison, difference, disagreement, isSafety } from "./compare";
import { Dice } from "./generate/dice";
import { type Event, FAILURES, type Failure } from "./injector";
import { runStressed } from "./stressed-run";
import { type Answer, answerOf } from "./whorl";

export const STORES = ["exact", "compact", "bitstate"] as const;
export const THREAD_ENTRY = "tools/crosscheck/thread-main.ts";

/** The conditions under which a small model is searched as if it were large. */
export interface Stress {
  readonly store: StoreKind;
  readonly workers: number;
  readonly reduce: boolean;
  readonly failure?: Failure;
}

/** How often each event happened. It shows that a stress reached the code that it was meant for. */
export type Evidence = Map<Event, number>;

export function randomFailure(dice: Dice, failure: (typeof FAILURES)[number]): Failure {
  const latest = failure.kind === "refused threads" ? 2 : failure.thread === "worker" ? 8 : 30;
  return { ...failure, after: dice.between(0, latest) };
}

/** Half of them have a failure. */
export function randomStress(seed: number): Stress {
  const dice = new Dice(-seed);
  const failure = dice.chance(0.5) ? randomFailure(dice, dice.pick(FAILURES)) : undefined;
  const workers = dice.between(needsWorkers(failure) ? 2 : 1, 4);
  return { store: dice.pick(STORES), workers, reduce: dice.chance(0.6), failure };
}

export function needsWorkers(failure: Omit<Failure, "after"> | undefined): boolean {
  return failure?.thread === "worker" || failure?.kind === "refused threads";
}

/** What is wrong with a result. `mayGiveUp` allows any inconclusive one. */
function symptomOf(
  expected: Answer,
  result: CheckResult,
  actual: Answer | undefined,
  { store, reduce }: Stress,
  mayGiveUp: boolean,
): string | undefined {
  const { verdict, states } = result;
  if (verdict.kind === "holds" && store !== "exact") return "holds with a lossy store";
  if (verdict.kind !== "inconclusive") return difference(expected, actual);
  if (mayGiveUp) return undefined;
  if (store === "exact" || verdict.reason !== "lossy-store") return `inconclusive: ${verdict.reason}`;
  // With so few states in so much memory, a collision is too unlikely to be the reason for either.
  if (expected.verdict === "violated") return "a lossy store misses the violation";
  return !reduce && (expected.states ?? states) !== states ? "a lossy store miscounts the states" : undefined;
}

/**
 * Whorl must give the plain search's answers under stress. Some failures excuse fewer answers or an exception, but it
 * must always end, stop its threads and leave alone the machine that failed.
 */
export async function compareUnderStress(
  model: Model,
  answers: readonly Answer[],
  stress: Stress,
  startThread: () => SearchThread,
  evidence: Evidence,
): Promise<Comparison> {
  const { failure, ...settings } = stress;
  const groups = [answers.filter(isSafety), ...byFairness(answers.filter((answer) => !isSafety(answer)))];
  for (const group of groups.filter(({ length }) => length > 0)) {
    const checks = group.map(({ check }) => check);
    const options = { ...settings, checks, fairness: group[0].fairness, tuning: AS_IF_LARGE };
    const { ending, events, leavesThreads } = await runStressed(model, { ...options, startThread }, failure);
    for (const [event, count] of Object.entries(events) as [Event, number][]) {
      evidence.set(event, (evidence.get(event) ?? 0) + count);
    }
    const disagreed = (symptom: string, facts?: object): Comparison =>
      disagreement(symptom, { options, failure, events, ...facts });
    const excuses = failure && (events.failures > 0 || failure.kind === "small budget") ? failure.excuses : "nothing";
    if (ending.kind === "hang") return disagreed("a hang");
    if (ending.kind === "error" && excuses !== "error") {
      return disagreed(`a crash: ${ending.error}`, { stack: (ending.error as Error).stack });
    }
    for (const [index, result] of ending.kind === "results" ? ending.results.entries() : []) {
      const actual = answerOf(model, options, result);
      const symptom = symptomOf(group[index], result, actual, stress, excuses !== "nothing");
      if (symptom) return disagreed(symptom, { expected: group[index], actual: actual ?? result });
    }
    if (events["uses of a machine that has thrown"] > 0) return disagreed("a machine is used after it has thrown");
    if (leavesThreads) return disagreed("threads are left running");
  }
  return { kind: "agreed", answers };
}
