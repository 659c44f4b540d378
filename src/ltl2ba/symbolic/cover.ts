import type { Cube } from "../automaton";
import { type Bdd, FALSE, TRUE } from "./bdd";
import type { Labels } from "./labels";

/**
 * Cubes, none redundant, that cover all the letters of `required` and only letters of `allowed`
 * (Minato, "Fast generation of prime-irredundant covers from binary decision diagrams", 1993).
 */
export function coverWithCubes(labels: Labels, required: Bdd, allowed: Bdd): Cube[] {
  const cubes: Cube[] = [];
  /** Adds cubes that extend `prefix`, and returns the function that their extensions make up. */
  function cover(lower: Bdd, upper: Bdd, prefix: Cube): Bdd {
    if (lower === FALSE) return FALSE;
    labels.budget.spend(8 + prefix.positive.length + prefix.negative.length);
    if (upper === TRUE) {
      cubes.push(prefix);
      return TRUE;
    }
    const top = Math.max(labels.top(lower), labels.top(upper));
    const atom = labels.atomOf(top);
    const [lower0, lower1] = [labels.low(lower, top), labels.high(lower, top)];
    const [upper0, upper1] = [labels.low(upper, top), labels.high(upper, top)];
    const { positive, negative } = prefix;
    const whenFalse = cover(labels.without(lower0, upper1), upper0, { positive, negative: [atom, ...negative] });
    const whenTrue = cover(labels.without(lower1, upper0), upper1, { positive: [atom, ...positive], negative });
    const rest = labels.or(labels.without(lower0, whenFalse), labels.without(lower1, whenTrue));
    return labels.or(labels.node(top, whenFalse, whenTrue), cover(rest, labels.and(upper0, upper1), prefix));
  }
  cover(required, allowed, { positive: [], negative: [] });
  return cubes.reverse();
}
