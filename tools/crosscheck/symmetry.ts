import { VectorSet } from "../../src/base/vector-set";
import { Compiler } from "../../src/compile/compiler";
import { Events } from "../../src/compile/lower/events";
import { PromelaSource } from "../../src/compile/lower/promela-source";
import { simplify } from "../../src/compile/simplify/simplify";
import type { CheckResult } from "../../src/engines/result";
import type { Model } from "../../src/ir/model";
import { type Machine, Outgrown } from "../../src/machine/machine";
import { SymmetryAnalysis } from "../../src/symmetry/analysis";
import type { Canonicaliser } from "../../src/symmetry/canonical/machine";
import { LiftingExplainer } from "../../src/symmetry/lifting";
import type { VerifyOptions } from "../../src/verify/options";
import { type Comparison, difference, disagreement, withModel } from "./compare";
import { answerOf, askWhorl, isSmallerThan, verify } from "./whorl";

/** Has even the smallest search look for symmetry. */
export const WITH_SYMMETRY = { narrowFrom: 0, symmetryFrom: 0 };
const MAX_STATES = 400;
/** Small tables and no generated code make the reference quick. */
const PLAIN = { maxBytes: 2 ** 21, tuning: { narrowFrom: Number.POSITIVE_INFINITY } };
const MAX_WORK = 2_000_000;

/** What became of the models: how many had symmetry, and so on. */
export type Tally = Map<string, number>;

function count(tally: Tally, event: string): void {
  tally.set(event, 1 + (tally.get(event) ?? 0));
}

/** Whether, for each reachable state, its representative has the same status and the permuted successors. */
function isAutomorphic(machine: Machine, quotient: Machine, canonicaliser: Canonicaliser): boolean {
  const { words } = machine.code;
  const states = new VectorSet();
  const take = (count: number): Int32Array[] =>
    Array.from({ length: count }, (_, index) => machine.successors.slice(index * words, (index + 1) * words));
  const text = (successors: readonly Int32Array[]): string =>
    `${[...new Set(successors.map(String))].sort().join(" ")}`;
  for (const state of take(machine.start())) states.add(state);
  for (let id = 0; id < states.size; id++) {
    const state = states.at(id).slice();
    // Only this one notices a successor that escapes from the region.
    quotient.expandFully(state, 0, 0);
    const successors = take(machine.expandFully(state, 0, 0));
    const [status] = machine.status;
    for (const successor of successors) states.add(successor);
    if (!canonicaliser.canonicalise(state, 0)) continue;
    for (const successor of successors) canonicaliser.permute(successor, 0);
    if (text(take(machine.expandFully(state, 0, 0))) !== text(successors) || machine.status[0] !== status) return false;
  }
  return true;
}

/** Checks state by state what was proved of the model's steps. This finds far more faults than verdicts do. */
export function auditSymmetry(original: Model): "symmetric" | "asymmetric" | "wrong" {
  const source = new PromelaSource(simplify(original, { observed: [], reduce: true }), {});
  const marks = new Uint8Array(new Events(original).count);
  const compiler = new Compiler(source, { marks, maxBytes: PLAIN.maxBytes, interpretedStates: 0 });
  const analysis = new SymmetryAnalysis(source, { observed: [], ignoresStuttering: () => true, marks });
  analysis.maxWork = MAX_WORK;
  compiler.improve();
  compiler.compile();
  if (!compiler.divide(analysis)) return "asymmetric";
  for (;;) {
    try {
      const compiled = compiler.compile();
      const explainer = compiled.explainer();
      if (!(explainer instanceof LiftingExplainer)) return "asymmetric";
      return isAutomorphic(explainer.machine, compiled.machine, explainer.canonicaliser) ? "symmetric" : "wrong";
    } catch (error) {
      if (!(error instanceof Outgrown)) throw error;
      compiler.learn(error.miss);
    }
  }
}

/** What to ask of one model. Asking little of many finds more faults in a minute than asking much of a few. */
export interface Question {
  readonly checks: "safety" | "temporal" | "all";
  readonly isAudited: boolean;
  readonly options: VerifyOptions;
}

export function questionFor(seed: number): Question {
  const options = {
    fairness: seed % 8 === 0 ? "weak" : seed % 8 === 2 ? "strong" : "none",
    tuning: { forcesStubbornSets: seed % 8 === 1 },
  } as const;
  return { checks: seed % 2 === 0 ? "temporal" : "safety", isAudited: seed % 3 === 0, options };
}

/** Symmetry may change no verdict, and its counterexamples must be real. A lossy store may only fail to prove. */
export function compareWithSymmetry(text: string, question: Question, tally: Tally): Promise<Comparison> {
  return withModel(text, async (model) => {
    if (!(await isSmallerThan(model, MAX_STATES, PLAIN))) return { kind: "skipped" };
    const audit = question.isAudited && auditSymmetry(model);
    if (audit === "wrong") return disagreement("a permutation is no automorphism", {});
    if (audit) count(tally, `audited and ${audit}`);
    const isAsked = (check: string): boolean =>
      question.checks === "all" || check.endsWith(":p") === (question.checks === "temporal");
    const checks = ["assertions", "deadlock", ...model.properties.map(({ check }) => check)].filter(isAsked);
    const options = { maxBytes: PLAIN.maxBytes, checks, ...question.options };
    const answers = await askWhorl(model, { ...PLAIN, checks, reduce: false, fairness: options.fairness });
    const results = await verify(model, { ...options, tuning: { ...WITH_SYMMETRY, ...options.tuning } });
    const isReduced = ({ notes }: CheckResult): boolean => notes.some((note) => note.includes("up to symmetry"));
    for (const expected of answers) {
      const result = results.find(({ check }) => check === expected.check);
      const actual = result && answerOf(model, options, result);
      const isExcused = !actual && (options.store ?? "exact") !== "exact" && expected.verdict === "holds";
      const symptom = isExcused ? undefined : difference(expected, actual);
      if (symptom)
        return disagreement(
          `${symptom}${result?.verdict.kind === "inconclusive" ? `: ${result.verdict.reason}` : ""}`,
          { expected, actual },
        );
      if (result && isReduced(result))
        count(
          tally,
          `${expected.check.replace(/:.*/, "")} ${expected.verdict} under symmetry${options.fairness === "none" || !options.fairness ? "" : " and fairness"}`,
        );
    }
    count(tally, `searched ${results.some(isReduced) ? "with" : "without"} symmetry`);
    return { kind: "agreed", answers };
  });
}
