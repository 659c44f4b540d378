import { Region } from "../../src/engines/symbolic/diagrams/region";
import { Exploration } from "../../src/engines/symbolic/exploration";
import {
  byFairness,
  type Comparison,
  catchingCrashes,
  difference,
  disagreement,
  MAX_STATES,
  unreducedAnswers,
} from "./compare";
import { Dice } from "./generate/dice";
import { generateModel } from "./generate/model";
import type { Tree } from "./tree";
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

/** The model for a seed: of either profile, and with formulas of CTL too. */
export function symbolicModel(seed: number): Tree {
  return generateModel(seed, seed % 2 === 0 ? "spin" : "reductions", true);
}

/** The symbolic engine must give the unreduced search's answers, or decline. The seed picks how it is run. */
export function compareSymbolic(text: string, seed: number): Promise<Comparison> {
  const dice = new Dice(-seed);
  const [reduce, isLarge] = [dice.chance(0.5), dice.chance(0.3)];
  const comparison = (): Promise<Comparison> =>
    catchingCrashes(async () => {
      const loaded = load(text);
      if (loaded.kind === "refused" || !(await isSmallerThan(loaded.model, MAX_STATES))) return { kind: "skipped" };
      const answers: Answer[] = [];
      for (const group of byFairness(await unreducedAnswers(loaded.model))) {
        const checks = group.map(({ check }) => check);
        const options = { engine: "symbolic", reduce, checks, fairness: group[0].fairness } as const;
        for (const [index, result] of (await verify(loaded.model, options)).entries()) {
          if (result.verdict.kind === "inconclusive" && result.verdict.reason === "unsupported") continue;
          const [expected, actual] = [group[index], answerOf(loaded.model, options, result)];
          const symptom = difference(expected, actual);
          if (symptom) return disagreement(symptom, { options, isLarge, expected, actual: actual ?? result });
          answers.push(reduce ? { ...expected, states: undefined } : expected);
        }
      }
      return answers.length > 0 ? { kind: "agreed", answers } : { kind: "skipped" };
    });
  return isLarge ? asIfLarge(comparison) : comparison();
}
