import { printable } from "../text/terminal";
import { type Case, detailsOf, titleOf } from "./cases";

/** An inconclusive check is an error and not a skipped test, which CI systems would count as a success. */
const ELEMENTS: Readonly<Record<Case["status"], "failure" | "error" | undefined>> = {
  passed: undefined,
  violated: "failure",
  "not-violated": "failure",
  inconclusive: "error",
  "bad-input": "error",
};

/** XML has no way to write control characters, lone surrogates, U+FFFE or U+FFFF. */
function escaped(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[<>&"]/g, (found) => `&#${found.charCodeAt(0)};`);
}

function totals(cases: readonly Case[]): string {
  const count = (element: string): number => cases.filter(({ status }) => ELEMENTS[status] === element).length;
  const seconds = cases.reduce((sum, { result }) => sum + (result?.seconds ?? 0), 0);
  return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" time="${seconds.toFixed(3)}"`;
}

function caseElement(item: Case): string {
  const time = (item.result?.seconds ?? 0).toFixed(3);
  const opening = `    <testcase classname="${escaped(item.model)}" name="${escaped(titleOf(item))}" time="${time}"`;
  const element = ELEMENTS[item.status];
  if (!element) return `${opening}/>\n`;
  const details = detailsOf(item).map(escaped).join("\n");
  const problem = `<${element} type="${item.status}" message="${escaped(item.message)}">${details}</${element}>`;
  return `${opening}>\n      ${problem}\n    </testcase>\n`;
}

/** One suite for each model. */
export function* junitPieces(cases: readonly Case[]): Generator<string> {
  const suites = new Map<string, Case[]>(cases.map(({ model }) => [model, []]));
  for (const item of cases) suites.get(item.model)?.push(item);
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="whorl" ${totals(cases)}>\n`;
  for (const [model, members] of suites) {
    yield `  <testsuite name="${escaped(model)}" ${totals(members)} skipped="0">\n`;
    yield* members.map(caseElement);
    yield "  </testsuite>\n";
  }
  yield "</testsuites>\n";
}
