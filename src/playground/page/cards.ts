import { counted } from "../../base/grouped";
/** What stands beside the editor when there are no verdicts. */

import { button, element } from "../../report/html/page/dom";
import { diagnosticLines } from "../../report/text/diagnostics";
import type { Checked } from "../services";

type Problem = Checked["problems"][number];

/** By the part of a check's name before any colon. */
const MEANINGS: Readonly<Record<string, string>> = {
  assertions: "No assert fails, and no run-time error occurs",
  deadlock: "The processes never get stuck",
  ltl: "The formula holds on every run",
  ctl: "The formula holds in the initial state",
  never: "No run matches the claim",
  acceptance: "No cycle passes an accept label",
  progress: "Every cycle passes a progress label",
};
const TERMINAL = { columns: 84, color: false };

export function errorsIn({ problems }: Checked): Problem[] {
  return problems.filter(({ severity }) => severity === "error");
}

export function readyCard({ checks }: Checked): HTMLElement {
  const rows = checks.flatMap((check) => [
    element("dt", "", check),
    element("dd", "", MEANINGS[check.split(":")[0]] ?? ""),
  ]);
  const key = (name: string): HTMLElement => element("kbd", "", name);
  return element(
    "section",
    "card",
    element("h2", "", "Ready to verify"),
    element(
      "p",
      "",
      "Whorl tries every way in which the processes can take turns. Each check either holds, or you get a run that breaks it, to step through.",
    ),
    element("dl", "", ...rows),
    element(
      "p",
      "faint",
      "Press Verify, or ",
      key("Ctrl"),
      " ",
      key("Enter"),
      ". Simulate lets you choose each step yourself.",
    ),
  );
}

export function errorCard(checked: Checked, goTo: (problem: Problem) => void): HTMLElement {
  const errors = errorsIn(checked);
  const shown = errors.map((error) =>
    button("problem", () => goTo(error), diagnosticLines(error, "error", TERMINAL).join("\n").trimEnd()),
  );
  return element(
    "section",
    "card",
    element("h2", "failed", `✗ ${counted(errors.length, "error")} to mend first`),
    ...shown,
  );
}

/** One line under the editor. */
export function statusOf(checked: Checked, goTo: (problem: Problem) => void): HTMLElement {
  const [first] = checked.problems;
  if (!first) return element("span", "", element("span", "passed", "✓"), " No errors");
  const count = counted(checked.problems.filter(({ severity }) => severity === first.severity).length, first.severity);
  const place = first.line > 0 && first.file !== "-D" ? `line ${first.line}: ` : "";
  return button(
    first.severity === "error" ? "failed" : "warning",
    () => goTo(first),
    `${count} · ${place}${first.message}`,
  );
}
