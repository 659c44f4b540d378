import type { LtlFormula } from "../ir/formula";
import type { BuchiAutomaton } from "./automaton";

export type Translation =
  | { readonly kind: "translated"; readonly automaton: BuchiAutomaton }
  | { readonly kind: "too-large"; readonly reason: string };

export function translate(formula: LtlFormula): Translation {
  throw new Error(`The translation of ${formula.kind} is not written yet`);
}
