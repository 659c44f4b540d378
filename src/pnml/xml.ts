import { checkpoint } from "../base/limits";
import type { Problems } from "../base/problems";
import type { SourceFile, Span } from "../base/span";

/** Its span is the name in its opening tag. Namespace prefixes are dropped. */
export interface Element extends Span {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: Element[];
  /** What stands directly in an element without children. */
  text: string;
}

/** It bounds the recursion of every later pass. */
const MAX_DEPTH = 500;
/** Most of a file, and of no meaning. */
const LAYOUT: ReadonlySet<string> = new Set(["graphics", "arcpath"]);

/** Gives the root. Only XML's own five entities are known: one that a DOCTYPE declares is an error where it is used. */
export function readXml(file: SourceFile, problems: Problems): Element {
  // Loading it would slow the start of every other command.
  const { SaxesParser }: typeof import("saxes") = require("saxes");
  const parser = new SaxesParser({ position: false, xmlns: false } as const);
  const { text } = file;
  const skipped = text.length - text.trimStart().length;
  const document: Element = { file, start: 0, end: 0, name: "", attributes: {}, children: [], text: "" };
  const open = [document];
  const addText = (piece: string): void => {
    const element = open[open.length - 1];
    if (element.children.length === 0) element.text += piece;
  };
  parser.on("error", ({ message }) => {
    const start = Math.max(0, Math.min(text.length, skipped + parser.position) - 1);
    problems.fatal({ file, start, end: start + 1 }, `this is not well-formed XML: ${message.replace(/\.$/, "")}`);
  });
  parser.on("opentag", ({ name: tag, attributes }) => {
    checkpoint();
    const start = text.lastIndexOf("<", skipped + parser.position - 1) + 1;
    const name = tag.slice(tag.indexOf(":") + 1);
    const element: Element = { file, start, end: start + tag.length, name, attributes, children: [], text: "" };
    if (!LAYOUT.has(name)) open[open.length - 1].children.push(element);
    if (open.push(element) > MAX_DEPTH) problems.fatal(element, `elements are nested more than ${MAX_DEPTH} deep`);
  });
  parser.on("closetag", () => open.pop());
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.write(text.slice(skipped)).close();
  return document.children[0] ?? document;
}

export function childOf({ children }: Element, name: string): Element | undefined {
  return children.find((child) => child.name === name);
}

/** What a label says. The standard puts that in `text`, and editors also in `value` or `token`, or in the label itself. */
export function labelText(label: Element): string {
  const inner = childOf(label, "text") ?? childOf(label, "value") ?? childOf(label, "token");
  return inner ? labelText(inner) : (label.attributes.value ?? label.text).trim();
}
