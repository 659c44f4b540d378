/**
 * Takes fairness premises out of a formula. Each doubles or triples its automaton, but as a condition on strongly
 * connected components costs next to nothing (Lichtenstein and Pnueli, "Checking that finite state concurrent programs
 * satisfy their linear specification", 1985).
 */

import type { LtlFormula } from "../ir/formula";
import { isPropositional } from "./classify";

/** A Streett pair: `[]<> request -> []<> response`. Both are propositional. */
export interface Assumption {
  readonly request: LtlFormula;
  readonly response: LtlFormula;
}

/** The formula means: if all the assumptions hold, then the conclusion does. */
export interface Assuming {
  readonly assumptions: readonly Assumption[];
  readonly conclusion: LtlFormula;
}

function not(formula: LtlFormula): LtlFormula {
  return formula.kind === "not" ? formula.operand : { kind: "not", operand: formula };
}

function joined(kind: "and" | "or", parts: readonly LtlFormula[]): LtlFormula {
  if (parts.length <= 1) return parts[0] ?? { kind: kind === "and" ? "true" : "false" };
  const half = parts.length >> 1;
  return { kind, left: joined(kind, parts.slice(0, half)), right: joined(kind, parts.slice(half)) };
}

/** The same formula, with a negation at its top moved inwards where that is plain. */
function opened(formula: LtlFormula): LtlFormula {
  if (formula.kind === "implies") return { kind: "or", left: not(formula.left), right: formula.right };
  if (formula.kind !== "not") return formula;
  if (formula.operand.kind === "not") return opened(formula.operand.operand);
  const inner = opened(formula.operand);
  switch (inner.kind) {
    case "and":
    case "or":
      return { kind: inner.kind === "and" ? "or" : "and", left: not(inner.left), right: not(inner.right) };
    case "always":
    case "eventually":
      return { kind: inner.kind === "always" ? "eventually" : "always", operand: not(inner.operand) };
    default:
      return formula;
  }
}

function partsOf(kind: "and" | "or", formula: LtlFormula): LtlFormula[] {
  const top = opened(formula);
  return top.kind === kind && "left" in top ? [top.left, top.right].flatMap((part) => partsOf(kind, part)) : [formula];
}

/** The propositional `p`, if the formula is these operators applied to `p`. */
function beneath(formula: LtlFormula, ...operators: readonly ("always" | "eventually")[]): LtlFormula | undefined {
  if (operators.length === 0) return isPropositional(formula) ? formula : undefined;
  const top = opened(formula);
  return top.kind === operators[0] && "operand" in top ? beneath(top.operand, ...operators.slice(1)) : undefined;
}

/**
 * The assumptions that together mean the formula, if there are such. `everywhere` says that it stands under `[]`. There
 * `<> p` is as good as `[]<> p`, since the other alternatives have the same value at every position.
 */
function assumptionsIn(formula: LtlFormula, everywhere: boolean): Assumption[] | undefined {
  const conjuncts = partsOf("and", formula);
  if (conjuncts.length > 1) {
    const all = conjuncts.map((conjunct) => assumptionsIn(conjunct, everywhere));
    return all.includes(undefined) ? undefined : all.flatMap((found) => found ?? []);
  }
  const top = opened(formula);
  if (top.kind === "always") return assumptionsIn(top.operand, true);
  const [recurring, lasting]: LtlFormula[][] = [[], []];
  for (const alternative of partsOf("or", formula)) {
    const again = beneath(alternative, "always", "eventually") ?? (everywhere && beneath(alternative, "eventually"));
    const condition = again || beneath(alternative, "eventually", "always");
    if (!condition) return undefined;
    (again ? recurring : lasting).push(condition);
  }
  // A lone `<>[] p` is better in the automaton, where it confines the search to the states that have `p`.
  if (recurring.length === 0 || lasting.length > 1) return undefined;
  return [{ request: lasting.length > 0 ? not(lasting[0]) : { kind: "true" }, response: joined("or", recurring) }];
}

/** Only conditions that are `usable` are taken out. One `[]<> p` alone stays in, for nested depth-first search. */
export function splitAssumptions(formula: LtlFormula, usable: (condition: LtlFormula) => boolean): Assuming {
  const assumptions: Assumption[] = [];
  const rest: LtlFormula[] = [];
  for (const conjunct of partsOf("and", not(formula))) {
    const found = assumptionsIn(conjunct, false);
    if (found?.every(({ request, response }) => usable(request) && usable(response))) assumptions.push(...found);
    else rest.push(conjunct);
  }
  return assumptions.length > 1 || assumptions.some(({ request }) => request.kind !== "true")
    ? { assumptions, conclusion: not(joined("and", rest)) }
    : { assumptions: [], conclusion: formula };
}
