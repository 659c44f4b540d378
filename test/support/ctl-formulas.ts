import fc from "fast-check";
import type { CtlFormula } from "../../src/ir/formula";

export function ctlFormulas(atoms: number, depth: number): fc.Arbitrary<CtlFormula> {
  const leaf: fc.Arbitrary<CtlFormula> = fc.oneof(
    { weight: 8, arbitrary: fc.record({ kind: fc.constant("atom" as const), index: fc.nat(atoms - 1) }) },
    { weight: 1, arbitrary: fc.record({ kind: fc.constantFrom("true" as const, "false" as const) }) },
  );
  if (depth === 0) return leaf;
  const operand = ctlFormulas(atoms, depth - 1);
  const unary = fc.constantFrom(...(["not", "AX", "EX", "AF", "EF", "AG", "EG"] as const));
  const binary = fc.constantFrom(...(["and", "or", "implies", "iff", "AU", "EU"] as const));
  return fc.oneof(
    { weight: 1, arbitrary: leaf },
    { weight: 3, arbitrary: fc.record({ kind: unary, operand }) },
    { weight: 2, arbitrary: fc.record({ kind: binary, left: operand, right: operand }) },
  );
}
