import type { LtlFormula } from "../ir/formula";

export function operandsOf(formula: LtlFormula): readonly LtlFormula[] {
  if ("operand" in formula) return [formula.operand];
  return "left" in formula ? [formula.left, formula.right] : [];
}

export function subformulasOf(formula: LtlFormula): LtlFormula[] {
  const found = [formula];
  for (const node of found) found.push(...operandsOf(node));
  return found;
}

/** The greatest number of operators of the counted kinds on a path from the root to a leaf. */
export function nestingDepth(formula: LtlFormula, counts: (kind: LtlFormula["kind"]) => boolean): number {
  let deepest = 0;
  const pending = [{ node: formula, above: 0 }];
  for (let item = pending.pop(); item !== undefined; item = pending.pop()) {
    const depth = item.above + (counts(item.node.kind) ? 1 : 0);
    deepest = Math.max(deepest, depth);
    for (const node of operandsOf(item.node)) pending.push({ node, above: depth });
  }
  return deepest;
}
