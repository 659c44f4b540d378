import { counted, grouped } from "../../../base/grouped";
import { printable } from "../../text/terminal";
import { findings, waitSentences } from "../../words";
import type { PageEntry, PageGroup } from "../page-data";
import { SIGNS } from "./check-list";
import { element, fill } from "./dom";

/** More waiting processes than this would push the run off the screen, so the others are a click away. */
const OPEN_WAITS = 10;

/** What became of a check, in the terminal's words. */
export function explanationOf(entry: PageEntry, { title, options }: PageGroup): HTMLElement {
  const { status, headline, figures, remarks, diagnostics, trace } = entry;
  const paragraph = (sentence: string): HTMLElement => element("p", "", printable(sentence));
  const facts = [`${title} ${options}`.trimEnd(), figures];
  const sentences: string[] = [];
  const waits: HTMLElement[] = [];
  if (trace) {
    const { length, steps, explanation } = trace;
    const leftOut = steps.length < length ? `, of which ${grouped(length - steps.length)} are left out` : "";
    if (length > 0) facts.push(`a run of ${counted(length, "step")}${leftOut}`);
    sentences.push(explanation.summary, ...findings(trace));
    waits.push(...waitSentences(trace, Infinity).map(paragraph));
  }
  if (waits.length > OPEN_WAITS + 1) {
    const rest = waits.splice(OPEN_WAITS);
    waits.push(element("details", "", element("summary", "", `and ${rest.length} more`), ...rest));
  }
  return fill(Object.assign(element("section", "explanation"), { ariaLive: "polite" }), [
    element(
      "header",
      "",
      element("h2", status, `${SIGNS[status]} ${headline}`),
      element("span", "faint", facts.filter((fact) => fact !== "").join(" · ")),
    ),
    ...sentences.filter((sentence) => sentence !== "").map(paragraph),
    ...waits,
    ...remarks.map(paragraph),
    ...diagnostics.map((text) => element("pre", "", text)),
  ]);
}
