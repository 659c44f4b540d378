import type { CtlFormula, LtlFormula } from "../../ir/formula";

/** What a CTL formula says of each single path. */
export interface PathFormula {
  readonly formula: LtlFormula;
  /** Whenever the CTL formula is false, some path refutes this one. */
  readonly isExact: boolean;
  readonly isTemporal: boolean;
}

const NOTHING: PathFormula = { formula: { kind: "true" }, isExact: false, isTemporal: true };

/** An LTL formula that every path satisfies from a state where the CTL formula has this truth. */
export function pathFormulaOf(ctl: CtlFormula, truth = true): PathFormula {
  const plain = (formula: LtlFormula): PathFormula => ({
    formula: truth ? formula : { kind: "not", operand: formula },
    isExact: true,
    isTemporal: false,
  });
  if (ctl.kind === "atom") return plain(ctl);
  if (!("operand" in ctl || "left" in ctl)) return plain(ctl);
  if (ctl.kind === "not") return pathFormulaOf(ctl.operand, !truth);
  if (ctl.kind.startsWith(truth ? "E" : "A")) return NOTHING;

  if ("operand" in ctl) {
    const { formula: operand, isExact, isTemporal } = pathFormulaOf(ctl.operand, truth);
    const kind = ctl.kind.endsWith("X") ? "next" : ctl.kind === "AG" || ctl.kind === "EF" ? "always" : "eventually";
    return { formula: { kind, operand }, isExact: kind === "eventually" ? !isTemporal : isExact, isTemporal: true };
  }

  const left = pathFormulaOf(ctl.left, ctl.kind === "iff" || truth !== (ctl.kind === "implies"));
  const right = pathFormulaOf(ctl.right, truth);
  const isTemporal = left.isTemporal || right.isTemporal;
  const bothExact = left.isExact && right.isExact;
  const operands = { left: left.formula, right: right.formula };
  switch (ctl.kind) {
    case "iff":
      return isTemporal ? NOTHING : { formula: { kind: "iff", ...operands }, isExact: true, isTemporal };
    case "AU":
      return { formula: { kind: "until", ...operands }, isExact: !isTemporal, isTemporal: true };
    case "EU":
      return { formula: { kind: "release", ...operands }, isExact: bothExact && !left.isTemporal, isTemporal: true };
    default: {
      if ((ctl.kind === "and") === truth)
        return { formula: { kind: "and", ...operands }, isExact: bothExact, isTemporal };
      // Two temporal sides may each need a path of their own.
      const isExact = bothExact && !(left.isTemporal && right.isTemporal);
      return { formula: { kind: "or", ...operands }, isExact, isTemporal };
    }
  }
}
