import type { MachineCode } from "../machine/machine";
import type { StoreKind } from "../machine/search";
import { ExactSet } from "./exact-set";
import { LossySet } from "./lossy-set";
import type { Budget } from "./memory";
import type { VisitedSet } from "./visited-set";

/** A bitstate set leaves an eighth of what is free for the caller's stacks. */
export function createVisitedSet(kind: StoreKind, code: MachineCode, budget: Budget, variant: number): VisitedSet {
  if (kind === "exact") return new ExactSet(code.words, budget);
  return new LossySet(code.words, budget, variant, kind === "bitstate" ? (budget.free * 7) / 8 : undefined);
}
