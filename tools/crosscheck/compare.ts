import type { Model } from "../../src/ir/model";
import type { VerifyOptions } from "../../src/verify/options";
import { type Answer, type AuditedAnswer, askWhorl, isSmallerThan, load } from "./whorl";

export type Comparison =
  | { readonly kind: "agreed"; readonly answers: readonly Answer[] }
  /** The reference has no answer: the model is too large, or is refused. */
  | { readonly kind: "skipped" }
  /** Shrinking keeps `symptom` the same, so that it does not wander from one fault to another. */
  | { readonly kind: "disagreed"; readonly symptom: string; readonly detail: string };

export type Tuning = VerifyOptions["tuning"];

/** Sends a small model down the paths that only large ones take otherwise. */
export const AS_IF_LARGE: Tuning = { narrowFrom: 0, largeFrom: 8 };
/** Without reductions, and by the interpreter. */
export const PLAIN_SEARCH: VerifyOptions = { reduce: false, tuning: { narrowFrom: Number.POSITIVE_INFINITY } };
/** Many small models find more faults in a minute than a few large ones. */
export const MAX_STATES = 600;

export function difference(expected: Answer, actual: AuditedAnswer | undefined): string | undefined {
  if (!actual) return "no verdict";
  if (actual.flaw) return `a bad counterexample: ${actual.flaw}`;
  if (actual.verdict !== expected.verdict) return `${actual.verdict} instead of ${expected.verdict}`;
  if (actual.states === undefined || expected.states === undefined || actual.states === expected.states) {
    return undefined;
  }
  return actual.states > expected.states ? "too many states" : "too few states";
}

/** Step numbers and the like change while a model shrinks. */
function withoutNumbers(symptom: string): string {
  return symptom.replace(/\d+/g, "N");
}

export function disagreement(symptom: string, facts: object): Comparison {
  const detail = Object.entries(facts).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return { kind: "disagreed", symptom: withoutNumbers(symptom), detail: detail.join("\n") };
}

/** Asks for each group of answers in one verification, with each set of options. */
async function reproduce(
  model: Model,
  answers: readonly Answer[],
  attempts: readonly (readonly [group: readonly Answer[], options: VerifyOptions])[],
): Promise<Comparison> {
  for (const [group, base] of attempts) {
    const options = { ...base, checks: group.map(({ check }) => check), fairness: group[0].fairness };
    const actuals = await askWhorl(model, options);
    for (const expected of group) {
      const actual = actuals.find(({ check }) => check === expected.check);
      const symptom = difference(expected, actual);
      if (symptom) return disagreement(symptom, { options, expected, actual });
    }
  }
  return { kind: "agreed", answers };
}

export function byFairness(answers: readonly Answer[]): Answer[][] {
  const kinds = new Set(answers.map(({ fairness }) => fairness));
  return [...kinds].map((kind) => answers.filter(({ fairness }) => fairness === kind));
}

export function isSafety({ check }: Answer): boolean {
  return check === "assertions" || check === "deadlock";
}

export async function catchingCrashes(compare: () => Promise<Comparison>): Promise<Comparison> {
  try {
    return await compare();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    return { kind: "disagreed", symptom: `a crash: ${withoutNumbers(error.message)}`, detail: error.stack ?? "" };
  }
}

/** Hands the loaded model to `compare`. It is a disagreement if it is refused. */
export function withModel(text: string, compare: (model: Model) => Promise<Comparison>): Promise<Comparison> {
  return catchingCrashes(async () => {
    const loaded = load(text);
    if (loaded.kind !== "refused") return compare(loaded.model);
    const [{ message, line }] = loaded.errors;
    return { kind: "disagreed", symptom: `refused: ${message}`, detail: `on line ${line}` };
  });
}

/** Whorl must give another checker's answers, both without its reductions and with them. */
export async function compareWithAnswers(
  text: string,
  answers: readonly Answer[],
  tuning?: Tuning,
): Promise<Comparison> {
  if (answers.length === 0) return { kind: "skipped" };
  const attempts = [false, true].flatMap((reduce) =>
    byFairness(answers).map((group) => [group, { reduce, tuning }] as const),
  );
  return withModel(text, (model) => reproduce(model, answers, attempts));
}

/** Each kind of fairness is tried on the cycle checks that the weaker kind leaves violated. */
export async function unreducedAnswers(model: Model): Promise<AuditedAnswer[]> {
  const answers = await askWhorl(model, PLAIN_SEARCH);
  let latest = answers.filter((answer) => !isSafety(answer));
  for (const fairness of ["weak", "strong"] as const) {
    const checks = latest.filter(({ verdict }) => verdict === "violated").map(({ check }) => check);
    if (checks.length === 0) break;
    latest = await askWhorl(model, { ...PLAIN_SEARCH, checks, fairness });
    answers.push(...latest);
  }
  return answers;
}

/** Neither the reductions nor `tuning` may change a verdict. */
export function compareWithUnreduced(text: string, tuning?: Tuning): Promise<Comparison> {
  return catchingCrashes(async () => {
    const loaded = load(text);
    if (loaded.kind === "refused" || !(await isSmallerThan(loaded.model, MAX_STATES))) return { kind: "skipped" };
    const answers = await unreducedAnswers(loaded.model);
    const flawed = answers.find(({ flaw }) => flaw);
    if (flawed) return disagreement(`a bad counterexample: ${flawed.flaw}`, { unreduced: flawed });
    // Alone, a check leaves the reductions the most freedom.
    const alone = answers.map((answer) => [[answer], { tuning }] as const);
    const together = byFairness(answers).map((group) => [group, { tuning }] as const);
    const counted = answers.filter(({ states }) => tuning && states !== undefined);
    return reproduce(loaded.model, answers, [
      ...alone,
      ...together,
      ...counted.map((answer) => [[answer], { reduce: false, tuning }] as const),
    ]);
  });
}
