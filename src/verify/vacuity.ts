/** Looks into formulas that hold for parts that make no difference. Each warning is proved; not each vacuity is found. */

import { type Diagnostic, diagnostic } from "../base/diagnostic";
import { Interrupted, within } from "../base/limits";
import type { Check } from "../engines/check";
import { atomExpressions } from "../engines/claims";
import { BriefChecks } from "../engines/explicit/brief-checks";
import { withinLimits } from "../engines/explicit/options";
import { randomLassos } from "../engines/explicit/random-lassos";
import { type CheckResult, type Verification, vacuityWarning } from "../engines/result";
import type { CtlFormula, LtlFormula } from "../ir/formula";
import type { Model, Property } from "../ir/model";
import { invariantOf, isPropositional } from "../ltl2ba/classify";
import { holdsOnLasso } from "../ltl2ba/evaluate";
import { conjunctsOf, type Mutant, mutantsOf, type Part } from "../ltl2ba/mutants";
import type { Fairness } from "../machine/search";
import { planCheck } from "./checks";
import { limitsOf, type VerifyOptions } from "./options";
import { verifyModel } from "./verify";

type Formula = Exclude<Property, { kind: "never" }>;

/** A stronger formula. If it holds too, the user is told. */
interface Suspicion {
  readonly property: Formula;
  readonly warning: Diagnostic;
  /**
   * That the conclusion comes about without its trigger is worth a warning only if it does so on every run. Under
   * fairness it is usual: each process of a fair lock gets in again and again, since each asks again and again.
   */
  readonly isTrigger: boolean;
  /** If this holds as well, nothing is amiss. */
  readonly excuse?: Formula;
}

/** A search of this size takes about as long as generating its code. */
const LEAST_STATES = 20_000;
/** Beyond that, all mutants of a formula together get this share of its states, or of `MOST_COUNTED_STATES`. */
const SHARE = 1 / 8;
const MOST_COUNTED_STATES = 1_000_000;
/** So many are tried on random runs, and so many of those that survive get a search. */
const MAX_MUTANTS = 32;
const MAX_SEARCHED = 4;
/** A premise that no short search can satisfy is worth this many times the check's own time, or a second. */
const PREMISE_TIME = 2;

const not = (operand: LtlFormula): LtlFormula => ({ kind: "not", operand });

/** The engines watch such premises while they search, in a model of any size. */
function onlyDeniesPremises(formula: LtlFormula, isAlways = false): boolean {
  if (formula.kind === "always") return onlyDeniesPremises(formula.operand, true);
  if (formula.kind === "and") return conjunctsOf(formula).every((part) => onlyDeniesPremises(part, isAlways));
  return isAlways && formula.kind === "implies" && formula.right.kind === "false" && isPropositional(formula.left);
}

/** `A -> (B -> C)` has the premise `A && B`. */
function splitPremise(formula: LtlFormula): { premise?: LtlFormula; conclusion: LtlFormula } {
  const isImplication = formula.kind === "implies" || (formula.kind === "or" && formula.left.kind === "not");
  if (!isImplication || !("left" in formula)) return { conclusion: formula };
  const left = formula.kind === "implies" ? formula.left : not(formula.left);
  const { premise, conclusion } = splitPremise(formula.right);
  return { premise: premise ? { kind: "and", left, right: premise } : left, conclusion };
}

/** In `p -> <> q`, `q` may well come on every run because `p` does. That is no fault, unless `q` is always true. */
function linearExcuse({ formula, consequent }: Part<LtlFormula>): LtlFormula | undefined {
  if (consequent?.kind !== "eventually") return undefined;
  const [left, right] = [formula, not(consequent.operand)].map((operand) => ({ kind: "eventually", operand }) as const);
  return { kind: "and", left, right };
}

function branchingExcuse({ formula, consequent }: Part<CtlFormula>): CtlFormula | undefined {
  if (consequent?.kind !== "AF" && consequent?.kind !== "EF") return undefined;
  const right: CtlFormula = { kind: "EF", operand: { kind: "not", operand: consequent.operand } };
  return { kind: "and", left: { kind: consequent.kind, operand: formula }, right };
}

function suspicionsOf(property: Formula): { unsatisfiable?: Suspicion; others: Suspicion[] } {
  const { check, span, atoms } = property;
  // The instances of a quantifier or of a macro stand or fall together.
  const groupOf = (atom: number): string => `${atoms[atom].span.file.path} ${atoms[atom].span.start}`;
  const ofPart = ({ part, atom }: Mutant<LtlFormula | CtlFormula>, mutated: Formula, excuse?: Formula): Suspicion => {
    const subject = part.formula.kind === "atom" ? `'${atoms[atom].text}'` : "the premise that begins here";
    const message = `${subject} makes no difference to ${check}, which would also hold with ${!part.isPositive} in its place`;
    return { property: mutated, warning: diagnostic(atoms[atom].span, message), isTrigger: !part.isPositive, excuse };
  };
  if (property.kind === "ctl") {
    const others = mutantsOf(property.formula, groupOf, MAX_MUTANTS).map((mutant) => {
      const excuse = branchingExcuse(mutant.part);
      return ofPart(mutant, { ...property, formula: mutant.formula }, excuse && { ...property, formula: excuse });
    });
    return { others };
  }
  const { premise, conclusion } = splitPremise(property.formula);
  const assuming = (right: LtlFormula): Formula => ({
    ...property,
    formula: premise ? { kind: "implies", left: premise, right } : right,
  });
  const others = mutantsOf(conclusion, groupOf, MAX_MUTANTS)
    .filter(({ formula }) => premise || !onlyDeniesPremises(formula))
    .map((mutant) => {
      const excuse = linearExcuse(mutant.part);
      return ofPart(mutant, assuming(mutant.formula), excuse && assuming(excuse));
    });
  if (!premise) return { others };
  const whole = (formula: LtlFormula, isTrigger: boolean, message: string): Suspicion => ({
    ...{ property: { ...property, formula }, isTrigger },
    warning: diagnostic(span, message),
  });
  return {
    unsatisfiable: whole(not(premise), false, `no run satisfies the premise of ${check}, so it holds vacuously`),
    others: [
      whole(conclusion, true, `the premise of ${check} makes no difference: the conclusion holds without it`),
      ...others,
    ],
  };
}

/** Most mutants fail on one of a few random runs, which spares each a search. Those runs may be unfair. */
function survivors(
  model: Model,
  { atoms }: Formula,
  suspicions: readonly Suspicion[],
  isFair: boolean,
): Set<Suspicion> {
  const left = new Set(suspicions);
  const open = new Map<Suspicion, { readonly formula: LtlFormula; readonly isInvariant: boolean }>();
  for (const suspicion of suspicions) {
    const { property, isTrigger } = suspicion;
    if (property.kind !== "ltl") continue;
    const isInvariant = invariantOf(property.formula) !== undefined;
    if (isInvariant || isTrigger || !isFair) open.set(suspicion, { formula: property.formula, isInvariant });
  }
  for (const { letters, cycleStart } of open.size > 0 ? randomLassos(model, atomExpressions(atoms)) : []) {
    for (const [suspicion, { formula, isInvariant }] of open) {
      if ((cycleStart === undefined && !isInvariant) || holdsOnLasso(formula, letters, cycleStart ?? 0)) continue;
      open.delete(suspicion);
      left.delete(suspicion);
    }
    if (open.size === 0) break;
  }
  return left;
}

async function warningsFor(
  model: Model,
  property: Formula,
  result: CheckResult,
  options: VerifyOptions,
): Promise<Diagnostic[]> {
  const { reduce, maxBytes, memory, fairness = "none" } = options;
  const isFair = fairness !== "none" || model.fairSteps !== undefined;
  const { unsatisfiable, others: all } = suspicionsOf(property);
  const left = within(limitsOf(options), () => survivors(model, property, [unsatisfiable ?? [], all].flat(), isFair));
  const others = all.filter((suspicion) => left.has(suspicion)).slice(0, MAX_SEARCHED);
  const modelOf = (suspicion: Suspicion): Model => ({ ...model, properties: [suspicion.property] });
  const planned = (suspicion: Suspicion): Check => planCheck(modelOf(suspicion), property.check);
  const share = (SHARE * Math.min(result.states, MOST_COUNTED_STATES)) / (1 + others.length);
  const supervisor = withinLimits(limitsOf(options));
  const verdicts = (subject: Model, suspicions: readonly Suspicion[], fairness: Fairness): Promise<string[]> =>
    new BriefChecks(subject).verdicts(
      suspicions.map(planned),
      { reduce, maxBytes, memory, fairness, supervisor },
      Math.max(LEAST_STATES, share),
    );
  if (unsatisfiable && left.has(unsatisfiable)) {
    let [kind] = await verdicts(model, [unsatisfiable], fairness);
    if (kind === "inconclusive") {
      const deadline = Math.min(
        options.deadline ?? Infinity,
        Date.now() + 1000 * Math.max(1, PREMISE_TIME * result.seconds),
      );
      const again = await verifyModel(modelOf(unsatisfiable), { ...options, checks: [property.check], deadline });
      kind = again.results[0].verdict.kind;
    }
    if (kind === "holds") return [unsatisfiable.warning];
  }
  const unfair = isFair ? others.filter(({ isTrigger }) => isTrigger) : [];
  const fair = others.filter((suspicion) => !unfair.includes(suspicion));
  const kinds = [
    ...(await verdicts(model, fair, fairness)),
    ...(await verdicts({ ...model, fairSteps: undefined }, unfair, "none")),
  ];
  // One part that makes no difference often brings others with it, so the first is enough.
  for (const suspicion of [...fair, ...unfair].filter((_, at) => kinds[at] === "holds")) {
    const [kind] = suspicion.excuse
      ? await verdicts(model, [{ ...suspicion, property: suspicion.excuse }], fairness)
      : [];
    if (!suspicion.excuse || kind === "violated") return [suspicion.warning];
  }
  return [];
}

/** For the formulas that hold, and of whose vacuity no engine has warned. */
export async function vacuityWarnings(
  model: Model,
  { results, warnings }: Verification,
  options: VerifyOptions,
): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  try {
    for (const result of results.filter(({ verdict }) => verdict.kind === "holds")) {
      const property = model.properties.find(({ check }) => check === result.check);
      if (!property || property.kind === "never") continue;
      const { message } = vacuityWarning(property.check, property.span);
      if (warnings.some((warning) => warning.message === message)) continue;
      found.push(...(await warningsFor(model, property, result, options)));
    }
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  }
  return found;
}
