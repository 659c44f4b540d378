import type { Diagnostic } from "../../base/diagnostic";
import { Problems } from "../../base/problems";
import { sourceFile } from "../../base/span";
import type { LtlFormula } from "../../ir/formula";
import { Preprocessor } from "../preprocess/preprocessor";
import type { Expression } from "./ast";
import { children, isTemporal, toLtl } from "./formula";
import { readFormula } from "./reader";

export type ParsedLtl = { readonly warnings: readonly Diagnostic[] } & (
  | { readonly kind: "parsed"; readonly formula: LtlFormula; readonly atoms: readonly string[] }
  | { readonly kind: "refused"; readonly errors: readonly Diagnostic[] }
);

/** Only a model can give their bounds a value. */
function refuseQuantifiers(part: Expression, problems: Problems): void {
  if (part.kind === "quantified" && isTemporal(part))
    problems.error(part.span, "a quantifier around temporal operators needs a model; write it out with && or ||");
  else for (const child of children(part)) refuseQuantifiers(child, problems);
}

/** Reads a formula that belongs to no model. Atoms that differ only in their spacing are one atom. */
export function parseLtl(text: string, path = "formula"): ParsedLtl {
  const problems = new Problems();
  const file = sourceFile(path, text);
  const parsed = problems.attempt(() => {
    const tokens = new Preprocessor({ includeDirectories: [], readFile: () => undefined }, problems).expandText(file);
    // With no model to ask, any name before a colon is taken for a proctype, unless the colon can be a conditional's.
    const names = new Set(tokens.filter(({ kind }) => kind === "name").map((token) => token.text));
    const remote = tokens.filter((token, at) => token.text === ":" && !token.spaced && !tokens[at + 1]?.spaced);
    const formula = readFormula(
      file,
      tokens,
      "ltl",
      { used: new Set(), proctypes: remote.length > 0 ? names : new Set() },
      problems,
    );
    if (formula) refuseQuantifiers(formula.expression, problems);
    return formula;
  });
  const { errors, warnings } = problems;
  if (!parsed) return { kind: "refused", errors, warnings };
  const atoms: string[] = [];
  const indices = new Map<string, number>();
  const formula = toLtl(parsed.expression, (atom) => {
    const spelling = parsed.textOf(atom) ?? parsed.text;
    const key = spelling.replace(/('.')| /g, "$1");
    const index = indices.get(key) ?? atoms.push(spelling) - 1;
    indices.set(key, index);
    return index;
  });
  return { kind: "parsed", formula, atoms, warnings };
}
