import { checkpoint } from "../../base/limits";
import { specificationCompiler } from "../../engines/explicit/refine/sides";
import { NO_STATES, Specification } from "../../engines/explicit/refine/specification";
import { type Refinement, translationOf } from "../../ir/refinement";
import { Outgrown } from "../../machine/machine";
import type { Fairness } from "../../machine/search";
import { Budget, OutOfMemory } from "../../store/memory";
import type { Letter } from "./execute";
import type { Word } from "./word";

/** For the states in which the specification can be along one run. */
const MAX_BYTES = 2 ** 30;

/**
 * Whether the specification has no run with these observed values, or one of them is a run-time error. Undefined if
 * it has too many states to tell.
 */
export function departs(word: Word, refinement: Refinement, fairness: Fairness): boolean | undefined {
  if (word.letters.some((letter) => letter.includes(undefined))) return true;
  const translate = translationOf(refinement.observed);
  const valuesOf = (letter: Letter): Int32Array => {
    checkpoint();
    const values = Int32Array.from(letter, Number);
    translate(values);
    return values;
  };
  const compiler = specificationCompiler(refinement, true, { fair: fairness !== "none", maxBytes: MAX_BYTES });
  for (;;) {
    const { machine } = compiler.compile();
    try {
      const specification = new Specification(machine, fairness, new Budget(MAX_BYTES));
      return cannotFollow(specification, word, valuesOf, fairness);
    } catch (error) {
      if (error instanceof OutOfMemory) return undefined;
      if (!(error instanceof Outgrown)) throw error;
      if (!compiler.learn(error.miss)) return undefined;
    }
  }
}

function cannotFollow(
  specification: Specification,
  { kind, letters, cycleStart }: Word,
  valuesOf: (letter: Letter) => Int32Array,
  fairness: Fairness,
): boolean {
  let set = specification.startWith(valuesOf(letters[0]));
  for (let at = 1; at < letters.length && set !== NO_STATES; at++)
    set = specification.follow(set, valuesOf(letters[at]));
  if (set === NO_STATES) return true;
  const rests = kind !== "finite" && letters.slice(cycleStart).every((letter) => letter === letters[cycleStart]);
  return fairness !== "none" && rests && !specification.mayRest(set);
}
