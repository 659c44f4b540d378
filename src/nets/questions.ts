/** Every check of a net but `bounded`, as a formula over conditions. */

import { entry } from "../base/memo";
import type { Span } from "../base/span";
import type { Run } from "../compile/stepper/types";
import { ctlVerdict, formatCtl } from "../engines/ctl/explanation";
import type { Verdict } from "../engines/result";
import type { CtlFormula, LtlFormula } from "../ir/formula";
import type { Model } from "../ir/model";
import { atLeast, type Condition, combined, deadness, fireable, type Net, negation, truth } from "../ir/net";
import { invariantOf } from "../ltl2ba/classify";

export interface NetAtom {
  readonly condition: Condition;
  readonly text: string;
  /** The transitions whose being enabled is the condition. */
  readonly cases?: readonly number[];
}

export type Question = {
  readonly check: string;
  readonly text: string;
  readonly span: Span;
  readonly atoms: readonly NetAtom[];
  /** The formula is no longer the one that `text` shows. */
  readonly isSimplified?: boolean;
} & ({ readonly kind: "ltl"; readonly formula: LtlFormula } | { readonly kind: "ctl"; readonly formula: CtlFormula });

/** A question that one reachable marking decides. */
export interface Goal {
  readonly condition: Condition;
  /** Whether the check holds if there is such a marking. */
  readonly isWanted: boolean;
  /** Such as "'p > 1' is true". */
  readonly text: string;
}

/** Leaves out the steps by which a dead marking repeats, which are negative. */
export function runOf(transitions: readonly number[], cycleStart?: number): Run {
  const shared = new Map<number, { pid: number; transition: number }>();
  const choices = transitions
    .filter((transition) => transition >= 0)
    .map((transition) => entry(shared, transition, () => ({ pid: 0, transition })));
  return cycleStart === undefined ? { choices } : { choices, cycleStart: Math.min(cycleStart, choices.length) };
}

export function transitionsOf({ choices }: Run): number[] {
  return Array.from(choices, ({ transition }) => transition);
}

function conjunction(parts: readonly CtlFormula[]): CtlFormula {
  if (parts.length <= 1) return parts[0] ?? { kind: "true" };
  const half = parts.length >> 1;
  return { kind: "and", left: conjunction(parts.slice(0, half)), right: conjunction(parts.slice(half)) };
}

/** The cases into which priorities split a transition share its span. */
function fireableAtoms({ processTypes: [{ transitions }] }: Model, net: Net): NetAtom[] {
  const groups = new Map<Span, number[]>();
  for (const { span, id } of transitions) entry(groups, span, () => []).push(id);
  return Array.from(groups.values(), (cases) => ({
    condition: combined(
      "any",
      cases.map((id) => fireable(net.transitions[id])),
    ),
    text: `fireable(${transitions[cases[0]].text})`,
    cases,
  }));
}

export function questionOf(model: Model, net: Net, check: string): Question {
  const property = model.properties.find((candidate) => candidate.check === check);
  if (property && property.kind !== "never") {
    return { ...property, atoms: property.atoms.map(({ condition = truth(false), text }) => ({ condition, text })) };
  }
  const common = { kind: "ctl", check, span: model.processTypes[0].span } as const;
  const never = (index: number): CtlFormula => ({
    kind: "AG",
    operand: { kind: "not", operand: { kind: "atom", index } },
  });
  if (check === "safe") {
    const condition = combined(
      "any",
      net.initial.map((_, place) => atLeast([[place, 1]], 2)),
    );
    return { ...common, text: "Safeness", atoms: [{ condition, text: "unsafe" }], formula: never(0) };
  }
  const dead = { condition: deadness(net), text: "deadlock" };
  if (check === "deadlock") return { ...common, text: "Freedom from deadlock", atoms: [dead], formula: never(0) };
  const atoms = fireableAtoms(model, net);
  const canFire = atoms.map((_, index): CtlFormula => ({ kind: "EF", operand: { kind: "atom", index } }));
  if (check === "quasi-live") return { ...common, text: "Quasi-liveness", atoms, formula: conjunction(canFire) };
  // A deadlock is the easiest counterexample to find.
  const parts = canFire.map((operand): CtlFormula => ({ kind: "AG", operand }));
  const formula = conjunction(parts.length > 0 ? [never(atoms.length), ...parts] : []);
  return { ...common, text: "Liveness", atoms: [...atoms, dead], formula };
}

/** Undefined if the formula has a temporal operator. */
export function stateCondition(formula: LtlFormula | CtlFormula, atoms: readonly NetAtom[]): Condition | undefined {
  if (formula.kind === "atom") return atoms[formula.index].condition;
  if (formula.kind === "true" || formula.kind === "false") return truth(formula.kind === "true");
  if (formula.kind === "not") {
    const operand = stateCondition(formula.operand, atoms);
    return operand && negation(operand);
  }
  if (formula.kind !== "and" && formula.kind !== "or" && formula.kind !== "implies") return undefined;
  const [left, right] = [stateCondition(formula.left, atoms), stateCondition(formula.right, atoms)];
  if (!left || !right) return undefined;
  return combined(formula.kind === "and" ? "all" : "any", [formula.kind === "implies" ? negation(left) : left, right]);
}

export function goalOf(question: Question): Goal | undefined {
  if (question.kind === "ltl") {
    const body = invariantOf(question.formula);
    const invariant = body && stateCondition(body, question.atoms);
    return invariant && { condition: negation(invariant), isWanted: false, text: "the invariant is false" };
  }
  let [{ formula }, isNegated] = [question, false];
  for (; formula.kind === "not"; formula = formula.operand) isNegated = !isNegated;
  if (formula.kind !== "AG" && formula.kind !== "EF") return undefined;
  const [body, value] = [stateCondition(formula.operand, question.atoms), formula.kind === "EF"];
  const text = `'${formatCtl(
    formula.operand,
    question.atoms.map((atom) => atom.text),
  )}' is ${value}`;
  return body && { condition: value ? body : negation(body), isWanted: value !== isNegated, text };
}

/** The run leads to the goal. Without one, nothing does. */
export function goalVerdict({ check, kind, text }: Question, goal: Goal, run: Run | undefined): Verdict {
  if (!run && !goal.isWanted) return { kind: "holds" };
  if (!run) return ctlVerdict(text, "fails", { choices: [] }, `No path reaches a state where ${goal.text}.`);
  if (kind === "ltl" || check === "deadlock") return { kind: "violated", run };
  return ctlVerdict(text, goal.isWanted ? "holds" : "fails", run, `The run reaches a state where ${goal.text}.`);
}
