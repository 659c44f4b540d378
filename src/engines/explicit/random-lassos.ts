import { PromelaSource } from "../../compile/lower/promela-source";
import { simplify } from "../../compile/simplify/simplify";
import type { Expression } from "../../ir/expression";
import type { Model } from "../../ir/model";
import { RandomWalk } from "../../system/walk";

/** The values of some expressions along a run, which from `cycleStart` on repeats. Without that it is only a beginning. */
export interface Lasso {
  readonly letters: readonly (readonly (number | undefined)[])[];
  readonly cycleStart?: number;
}

/** Together a few milliseconds: far less than generating code for a search. */
const WALKS = 12;
const STEPS_PER_WALK = 150;
const LASSOS_PER_WALK = 3;

/** Some short runs of the model, the same each time. In most of them one process runs ahead, and so soon comes round. */
export function* randomLassos(model: Model, observed: readonly Expression[]): Generator<Lasso> {
  const { system } = new PromelaSource(simplify(model, { observed, reduce: true }), { labels: observed });
  const walk = new RandomWalk(system, 1);
  for (let number = 0; number < WALKS && walk.restart(); number++) {
    walk.favourite = number % 4 === 3 ? undefined : number - (number >> 2);
    const letters: (number | undefined)[][] = [];
    const places = new Map<string, number>();
    let [lassos, isMoving] = [0, true];
    for (let step = 0; step < STEPS_PER_WALK && isMoving && lassos < LASSOS_PER_WALK; step++) {
      const key = walk.current()?.join();
      if (key !== undefined) {
        const cycleStart = places.get(key);
        if (cycleStart !== undefined) {
          lassos++;
          places.clear();
          yield { letters, cycleStart };
        }
        places.set(key, letters.push(system.labels.map((label) => walk.observe(label))) - 1);
      }
      isMoving = walk.step();
    }
    if (letters.length > 0) yield { letters, cycleStart: isMoving ? undefined : letters.length - 1 };
  }
}
