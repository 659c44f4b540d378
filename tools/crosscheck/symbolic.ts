import { Region } from "../../src/engines/symbolic/diagrams/region";
import { Exploration } from "../../src/engines/symbolic/exploration";
import {
  byFairness,
  type Comparison,
  difference,
  disagreement,
  MAX_STATES,
  type Tuning,
  unreducedAnswers,
  withModel,
} from "./compare";
import { type Answer, answerOf, isSmallerThan, load, verify } from "./whorl";

/** Turns so short that even a small model is explored in parts, and in several orders. */
const SHORTER_TURNS = 1000;

/** Sends a small model down the paths of a large one: it is suspended again and again, and collects at every chance. */
async function asIfLarge<Result>(work: () => Promise<Result>): Promise<Result> {
  const { tidy } = Region.prototype;
  const { advance } = Exploration.prototype;
  Region.prototype.tidy = function (this: Region, roots) {
    this.lastNode = 0;
    return tidy.call(this, roots);
  };
  Exploration.prototype.advance = function (this: Exploration, turn) {
    advance.call(this, turn / SHORTER_TURNS);
  };
  try {
    return await work();
  } finally {
    Object.assign(Region.prototype, { tidy });
    Object.assign(Exploration.prototype, { advance });
  }
}

/** The symbolic engine must give the answers of the unreduced search, with and without reductions, or decline. */
export async function compareSymbolic(text: string, tuning?: Tuning): Promise<Comparison> {
  if (load(text).kind === "refused") return { kind: "skipped" };
  const comparison = (): Promise<Comparison> =>
    withModel(text, async (model) => {
      if (!(await isSmallerThan(model, MAX_STATES))) return { kind: "skipped" };
      const groups = byFairness(await unreducedAnswers(model));
      const answers = new Set<Answer>();
      for (const reduce of [false, true]) {
        for (const group of groups) {
          const checks = group.map(({ check }) => check);
          const options = { engine: "symbolic", reduce, checks, fairness: group[0].fairness } as const;
          for (const [index, result] of (await verify(model, options)).entries()) {
            if (result.verdict.kind === "inconclusive" && result.verdict.reason === "unsupported") continue;
            const [expected, actual] = [group[index], answerOf(model, options, result)];
            const symptom = difference(expected, actual);
            if (symptom) return disagreement(symptom, { options, expected, actual: actual ?? result });
            answers.add(expected);
          }
        }
      }
      return { kind: "agreed", answers: [...answers] };
    });
  return tuning ? asIfLarge(comparison) : comparison();
}
