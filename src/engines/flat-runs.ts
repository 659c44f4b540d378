/** What the engines that read flat systems share. */

import type { Choice } from "../compile/stepper/types";
import type { FlatStep, FlatSystem, Observation } from "../system/flat/flat-system";
import type { FlatTerm } from "../system/flat/terms";

export function choicesOf(steps: readonly FlatStep[]): Choice[] {
  const choices: Choice[] = [];
  for (const { pid, transition, joins } of steps) {
    const sender = joins ? choices.pop() : undefined;
    choices.push(sender ? { ...sender, partner: { pid, transition } } : { pid, transition });
  }
  return choices;
}

/** The states in which an invariant is false or fails. */
export function breachIn({ terms, isInner }: FlatSystem, { value, fails }: Observation): FlatTerm {
  return terms.and(terms.not(isInner), terms.or(fails, terms.not(value)));
}
