import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import type { Rule } from "./flat-system";
import { equationOf, type FlatTerm, joinedBy, partsOf, slotsRead, type Terms, valueIn } from "./terms";

/** One rule becomes at most about this many. */
const MAX_PIECES = 1024;
/** A guard with more computed indices, as that of a `timeout` has, would read as much in each of very many pieces. */
const MAX_SELECTORS = 6;
/** Conditions on one slot are tried for each of its values if it has no more than this. */
const MAX_TRIED = 256;

/** False only if the conditions on some single slot contradict each other. */
function maySucceed(guard: FlatTerm): boolean {
  if (guard.kind === "constant") return guard.value !== 0;
  const bySlot = new Map<number, FlatTerm[]>();
  for (const condition of joinedBy("&&", guard)) entry(bySlot, condition.first, () => []).push(condition);
  for (const [slot, conditions] of bySlot) {
    if (conditions.length === 1) continue;
    const own = conditions.filter((condition) => slotsRead([condition]).length === 1);
    const range = partsOf(own).find(({ kind }) => kind === "slot");
    if (!range || range.high - range.low >= MAX_TRIED) continue;
    const state = { [slot]: range.low, length: slot + 1 };
    while (state[slot] <= range.high && !own.every((condition) => valueIn(state, condition))) state[slot]++;
    if (state[slot] > range.high) return false;
  }
  return true;
}

/** The slots whose values the guard names. */
export function pinsOf(guard: FlatTerm): Map<number, number> {
  const pins = new Map<number, number>();
  for (const equation of joinedBy("&&", guard).map(equationOf)) {
    if (equation?.term.kind === "slot") pins.set(equation.term.slot, equation.value);
  }
  return pins;
}

/** The terms that conditionals compare with constants, each with those constants, the innermost first. */
function selectorsIn(terms: readonly FlatTerm[]): [FlatTerm, Set<number>][] {
  const found = new Map<FlatTerm, Set<number>>();
  for (const part of partsOf(terms)) {
    const equation = part.kind === "conditional" && equationOf(part.condition);
    if (equation) entry(found, equation.term, () => new Set<number>()).add(equation.value);
  }
  return [...found].sort(([a], [b]) => a.id - b.id);
}

function selectorOf({ guard, writes }: Rule): [FlatTerm, Set<number>] | undefined {
  const values = writes.map(({ value }) => value);
  return selectorsIn(selectorsIn([guard]).length > MAX_SELECTORS ? values : [guard, ...values])[0];
}

function rewritten(terms: Terms, rule: Rule, condition: FlatTerm, known: ReadonlyMap<FlatTerm, FlatTerm>): Rule {
  const done = new Map<FlatTerm, FlatTerm>();
  const given = (term: FlatTerm): FlatTerm => terms.rewrite(term, (part) => known.get(part), done);
  const guard = terms.and(condition, given(rule.guard));
  const writes = guard === terms.false ? [] : rule.writes.map(({ slot, value }) => ({ slot, value: given(value) }));
  checkpoint(done.size);
  return { guard, writes };
}

/**
 * Rules that together do the same, one for each value of a computed index, so that each touches one element and not the
 * whole array. Rules that can never apply and writes that change nothing are left out, as far as that is plain.
 */
export function split(terms: Terms, rule: Rule, allowance = MAX_PIECES): Rule[] {
  if (!maySucceed(rule.guard)) return [];
  const [selector, values] = selectorOf(rule) ?? [];
  if (!selector || !values || values.size > allowance) {
    const pinned = pinsOf(rule.guard);
    const writes = rule.writes.filter(({ slot, value }) =>
      value.kind === "constant" ? pinned.get(slot) !== value.value : value.kind !== "slot" || value.slot !== slot,
    );
    return [{ guard: rule.guard, writes }];
  }
  const cases = [...values].map((value) => terms.equals(selector, value));
  const pieces = [...values].map((value, index) =>
    rewritten(terms, rule, cases[index], new Map([[selector, terms.constant(value)]])),
  );
  const isOther = terms.all(cases.map((condition) => terms.not(condition)));
  pieces.push(rewritten(terms, rule, isOther, new Map(cases.map((condition) => [condition, terms.false]))));
  return pieces.flatMap((piece) => split(terms, piece, Math.floor(allowance / pieces.length)));
}

/** Conditions of which one holds exactly where the given one does, each reading as little as it can. */
export function alternativesOf(terms: Terms, condition: FlatTerm): FlatTerm[] {
  return joinedBy("||", terms.truth(condition)).flatMap((guard) =>
    split(terms, { guard, writes: [] }).map((rule) => rule.guard),
  );
}
