import { Region } from "../../src/engines/symbolic/diagrams/region";
import { Exploration } from "../../src/engines/symbolic/exploration";
import { type Comparison, catchingCrashes, difference, disagreement, MAX_STATES, PLAIN_SEARCH } from "./compare";
import { Dice } from "./generate/dice";
import { generateModel } from "./generate/model";
import type { Tree } from "./tree";
import { type Answer, isSmallerThan, load, verify } from "./whorl";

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
  const fairness = dice.pick(["none", "weak", "strong"] as const);
  const comparison = (): Promise<Comparison> =>
    catchingCrashes(async () => {
      const loaded = load(text);
      if (loaded.kind === "refused" || !(await isSmallerThan(loaded.model, MAX_STATES))) return { kind: "skipped" };
      const reference = await verify(loaded.model, { ...PLAIN_SEARCH, fairness });
      const options = { engine: "symbolic", reduce, fairness } as const;
      const answers: Answer[] = [];
      // A counterexample that cannot be executed makes this throw.
      for (const [index, { check, verdict, states }] of (await verify(loaded.model, options)).entries()) {
        const { kind } = reference[index].verdict;
        if (kind === "inconclusive" || (verdict.kind === "inconclusive" && verdict.reason === "unsupported")) continue;
        const isCounted = check === "assertions" && kind === "holds" && !reduce;
        const expected = { check, fairness, verdict: kind, states: isCounted ? reference[index].states : undefined };
        const actual = verdict.kind === "inconclusive" ? undefined : { check, fairness, verdict: verdict.kind, states };
        const symptom = difference(expected, actual);
        if (symptom) return disagreement(symptom, { options, isLarge, expected, actual });
        answers.push(expected);
      }
      return answers.length > 0 ? { kind: "agreed", answers } : { kind: "skipped" };
    });
  return isLarge ? asIfLarge(comparison) : comparison();
}
