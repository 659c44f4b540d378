import type { MachineCode } from "../machine/machine";
import type { StoreKind } from "../machine/search";
import { ExactSet } from "./exact-set";
import { LossySet } from "./lossy-set";
import type { Budget } from "./memory";
import type { VisitedSet } from "./visited-set";

/** A bitstate search's stacks get an eighth of its memory, but this much of that comes on top of `maxBytes`. */
const FREE_STACK_BYTES = 32 << 20;

export function bitstateShares(maxBytes: number): { readonly bitBytes: number; readonly stackBytes: number } {
  const stackBytes = Math.max(FREE_STACK_BYTES, maxBytes / 8);
  return { bitBytes: maxBytes - (stackBytes - FREE_STACK_BYTES), stackBytes };
}

/** A bitstate set takes its share of what is free at once. */
export function createVisitedSet(kind: StoreKind, code: MachineCode, budget: Budget, variant: number): VisitedSet {
  if (kind === "exact") return new ExactSet(code.words, budget);
  return new LossySet(
    code.words,
    budget,
    variant,
    kind === "bitstate" ? bitstateShares(budget.free).bitBytes : undefined,
  );
}
