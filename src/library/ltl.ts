import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import type { BuchiAutomaton } from "../ltl2ba/automaton";
import { formatDot } from "../ltl2ba/format/dot";
import { formatHoa } from "../ltl2ba/format/hoa";
import { formatNeverClaim } from "../ltl2ba/format/never";
import { translate } from "../ltl2ba/translate";
import { parseLtl } from "../promela/syntax/standalone-formula";
import type { Refusal } from "./subject";

export interface TranslatedLtl {
  readonly kind: "translated";
  readonly formula: string;
  /** Accepts exactly the runs that satisfy the formula. */
  readonly automaton: BuchiAutomaton;
  /** The text of each condition that the automaton's guards refer to by index. */
  readonly atoms: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

export type AutomatonFormat = "never" | "hoa" | "dot";

const FORMATTERS: Readonly<Record<AutomatonFormat, typeof formatHoa>> = {
  never: formatNeverClaim,
  hoa: formatHoa,
  dot: formatDot,
};

export function translateLtl(formula: string): TranslatedLtl | Refusal {
  const parsed = parseLtl(formula);
  if (parsed.kind === "refused") return parsed;
  const { atoms, warnings } = parsed;
  const translation = translate(parsed.formula);
  return translation.kind === "translated"
    ? { kind: "translated", formula, automaton: translation.automaton, atoms, warnings }
    : { kind: "refused", errors: [unplacedDiagnostic("formula", translation.reason)], warnings };
}

export function formatAutomaton({ automaton, atoms, formula }: TranslatedLtl, format: AutomatonFormat): string {
  return FORMATTERS[format](automaton, atoms, formula.trim());
}
