import { Option, program } from "commander";
import { positiveInteger } from "../options";
import { bundleThreads } from "./bundle";
import {
  AS_IF_LARGE,
  type Comparison,
  compareWithAnswers,
  compareWithUnreduced,
  disagreement,
  withModel,
} from "./compare";
import { generateModel } from "./generate/model";
import type { Profile } from "./generate/plan";
import { generateSymmetricModel } from "./generate/symmetric";
import { compareWithInterpreter } from "./interpreter";
import { askSpin } from "./spin";
import { compareUnderStress, type Evidence, randomStress, THREAD_ENTRY } from "./stress";
import { compareSymbolic, symbolicModel } from "./symbolic";
import { compareWithSymmetry, questionFor, type Tally } from "./symmetry";
import { render, shrink, type Tree } from "./tree";

type Compare = (text: string) => Promise<Comparison>;

const REFERENCES = {
  spin: { profile: "spin", compare: (text, tuning) => compareWithAnswers(text, askSpin(text), tuning) },
  unreduced: { profile: "reductions", compare: compareWithUnreduced },
} as const satisfies Record<string, { profile: Profile; compare: typeof compareWithUnreduced }>;

interface Options {
  readonly against: keyof typeof REFERENCES;
  readonly engine: "explicit" | "symbolic";
  readonly seed: number;
  readonly count: number;
  readonly symmetric: boolean;
  readonly stress: boolean;
  readonly shrink: boolean;
}

async function showSmallest(model: Tree, symptom: string, compare: Compare): Promise<void> {
  const smallest = await shrink(model, async (text) => {
    const comparison = await compare(text);
    return comparison.kind === "disagreed" && comparison.symptom === symptom;
  });
  const comparison = await compare(render(smallest));
  if (comparison.kind === "disagreed") console.log(`${comparison.detail}\n\n${render(smallest)}`);
}

async function crosscheck(options: Options): Promise<void> {
  const reference = REFERENCES[options.against];
  const startThread = bundleThreads(THREAD_ENTRY, (cleanUp) => process.on("exit", cleanUp));
  const evidence: Evidence = new Map();
  const tally: Tally = new Map();
  const models = { agreed: 0, skipped: 0, disagreed: 0 };
  const answers = { holds: 0, violated: 0, fair: 0, stateCounts: 0 };
  for (let seed = options.seed; seed < options.seed + options.count; seed++) {
    const isSymbolic = options.engine === "symbolic";
    const model = options.symmetric
      ? generateSymmetricModel(seed)
      : isSymbolic
        ? symbolicModel(seed)
        : generateModel(seed, reference.profile);
    const compare: Compare = async (text) => {
      if (isSymbolic) return compareSymbolic(text, seed);
      if (options.symmetric) return compareWithSymmetry(text, questionFor(seed), tally);
      const plain = await reference.compare(text, undefined);
      if (plain.kind !== "agreed" || !options.stress) return plain;
      const oracle = compareWithInterpreter(text, seed);
      if ("symptom" in oracle) return disagreement(oracle.symptom, {});
      const large = await reference.compare(text, { ...AS_IF_LARGE, forcesStubbornSets: seed % 2 === 0 });
      if (large.kind !== "agreed") return large;
      return withModel(text, (loaded) =>
        compareUnderStress(loaded, plain.answers, randomStress(seed), startThread, evidence),
      );
    };
    const comparison = await compare(render(model));
    models[comparison.kind]++;
    if (seed % 500 === 0) console.log(`Up to seed ${seed}: ${models.agreed} agreed, ${models.disagreed} disagreed.`);
    if (comparison.kind === "disagreed") {
      console.log(`Seed ${seed}: ${comparison.symptom}`);
      if (options.shrink) await showSmallest(model, comparison.symptom, compare);
      process.exitCode = 1;
    }
    for (const { verdict, fairness, states } of comparison.kind === "agreed" ? comparison.answers : []) {
      answers[verdict]++;
      if (fairness !== "none") answers.fair++;
      if (states !== undefined) answers.stateCounts++;
    }
  }
  console.log(`Models: ${models.agreed} agreed, ${models.disagreed} disagreed, ${models.skipped} skipped.`);
  console.log(`Equal verdicts: ${answers.holds} holds, ${answers.violated} violated; ${answers.fair} under fairness.`);
  console.log(`Equal state counts: ${answers.stateCounts}.`);
  for (const [event, count] of [...tally].sort()) console.log(`${event}: ${count}.`);
  for (const [event, count] of evidence) console.log(`Under stress, ${event}: ${count}.`);
}

await program
  .name("npm run crosscheck --")
  .description("Compare Whorl with a reference on random models, and shrink each disagreement.")
  .addOption(new Option("--against <reference>", "who is right").choices(Object.keys(REFERENCES)).default("spin"))
  .addOption(
    new Option("--engine <name>", "who is tested; the symbolic engine always against the unreduced search")
      .choices(["explicit", "symbolic"])
      .default("explicit"),
  )
  .option("--symmetric", "use models of identical processes, and compare symmetry with the unreduced search")
  .option("--seed <n>", "the seed of the first model; the others count up from it", positiveInteger, 1)
  .option("--count <n>", "how many models", positiveInteger, 300)
  .option("--no-stress", "leave out the runs as if large, with threads, lossy stores and injected failures")
  .option("--no-shrink", "only list the seeds that disagree")
  .action(crosscheck)
  .parseAsync();
