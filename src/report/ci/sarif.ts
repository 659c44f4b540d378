import { type Diagnostic, isInFile } from "../../base/diagnostic";
import type { Trace, TraceStep } from "../../trace/trace";
import { outline } from "../outline";
import { printable } from "../text/terminal";
import { assignments, labeller } from "../words";
import type { Case } from "./cases";

export interface SarifSetting {
  readonly version: string;
  readonly uriOf: (path: string) => string;
  /** GitHub refuses a result without a location, so one that belongs to no file is put in this one. */
  readonly firstInput: string;
}

type Place = { readonly file: string; readonly line: number; readonly column?: number };

/** GitHub shows no more than 1,000 steps of a flow. */
const MAX_FLOW_STEPS = 1000;

const RULES: Readonly<Record<Exclude<Case["status"], "passed"> | "warning", string>> = {
  violated: "A run of the model violates a property",
  "not-violated": "A violation that the model expects was not found",
  inconclusive: "A search was incomplete",
  "bad-input": "The model or an option has an error",
  warning: "The model has a likely slip",
};

/** SARIF reads `[text](1)` as a link, and `{0}` as a placeholder. */
function message(text: string): object {
  return {
    text: printable(text)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&"),
  };
}

function locationOf({ file, line, column }: Place, { uriOf }: SarifSetting): object {
  const region = { startLine: Math.max(1, line), startColumn: column || undefined };
  return { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } };
}

/** All processes share one thread flow, because viewers show each flow apart and the order is what matters. */
function codeFlowOf(trace: Trace, setting: SarifSetting): object {
  const labelOf = labeller(trace);
  const describe = (step: TraceStep): string => {
    const partner = step.partner ? `, with ${labelOf(step.partner)}: ${step.partner.text}` : "";
    const effect = step.failure ?? assignments(step.changes);
    return `${labelOf(step)}: ${step.text}${partner}${effect && ` → ${effect}`}`;
  };
  const locations: object[] = [];
  let marks = "";
  for (const item of outline(trace, trace.steps, MAX_FLOW_STEPS)) {
    if (item.kind === "row") {
      const location = { ...locationOf(item.row, setting), message: message(marks + describe(item.row)) };
      locations.push({ location, executionOrder: item.row.index + 1, nestingLevel: Number(item.inCycle) });
      marks = "";
    } else marks += `(${item.words}) `;
  }
  return { threadFlows: [{ locations }] };
}

/** A SARIF 2.1.0 log, with each counterexample as a code flow. */
export function sarifLog(cases: readonly Case[], warnings: readonly Diagnostic[], setting: SarifSetting): object {
  const finding = (ruleId: string, text: string, place: Place, model = ""): object => ({
    ruleId,
    level: ruleId === "warning" ? "warning" : "error",
    message: message(text),
    locations: [
      locationOf([place, { file: model, line: 0 }].find(isInFile) ?? { file: setting.firstInput, line: 0 }, setting),
    ],
  });
  const failures = cases
    .filter(({ status }) => status !== "passed")
    .map(({ status, model, variant, message: text, place, result }) => ({
      ...finding(status, variant ? `With ${variant}: ${text}` : text, place, model),
      codeFlows:
        result?.verdict === "violated" && result.trace.steps.length > 0
          ? [codeFlowOf(result.trace, setting)]
          : undefined,
    }));
  const rules = Object.entries(RULES).map(([id, text]) => ({ id, shortDescription: { text } }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Whorl", version: setting.version, rules } },
        columnKind: "utf16CodeUnits",
        results: [
          ...failures,
          ...warnings.map((warning) => finding("warning", warning.message, warning, warning.model)),
        ],
      },
    ],
  };
}
