import type { Subformula } from "./normal-form";

export type PathFormula = Extract<Subformula, { kind: "EX" | "EU" | "EG" }>;

/** A stretch of a run that bears out one subformula. */
export interface Stage {
  readonly subformula: PathFormula;
  /** Whether it takes any step before its goal or its cycle. */
  readonly moves: boolean;
}

/** As much of why a subformula holds as one run can show. */
export interface Reasons {
  readonly stages: readonly Stage[];
  /** The last stage stays in a state without a successor. */
  readonly stops?: boolean;
  /** A subformula about all paths from the run's last state, which no run can show. */
  readonly remainder?: Subformula;
}

type Reason = PathFormula | Extract<Subformula, { kind: "not" }> | undefined;

/** The temporal part that a subformula rests on in a state, if any: by preference one that a path can show. */
export function mainReason(
  subformula: Subformula,
  holds: (part: Subformula) => boolean,
  known = new Map<Subformula, Reason>(),
): Reason {
  if (subformula.kind === "constant" || subformula.kind === "atom") return undefined;
  if (subformula.kind === "EX" || subformula.kind === "EU" || subformula.kind === "EG" || subformula.kind === "not")
    return subformula;
  if (known.has(subformula)) return known.get(subformula);
  const reasons = [subformula.left, subformula.right].filter(holds).map((part) => mainReason(part, holds, known));
  const plainlySo = subformula.kind === "or" && reasons.includes(undefined);
  const reason = plainlySo ? undefined : (reasons.find((part) => part && part.kind !== "not") ?? reasons.find(Boolean));
  known.set(subformula, reason);
  return reason;
}
