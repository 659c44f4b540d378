import { counted } from "../../base/grouped";
import { dotText } from "../../ltl2ba/format/dot";
import { escaped } from "../mermaid";
import { printable, shortened } from "../text/terminal";

/** A labelled graph, before it has a format. */
export interface Drawing {
  readonly title: string;
  /** The index of the initial node, if there is one. */
  readonly start?: number;
  readonly nodes: readonly DrawnNode[];
  readonly edges: readonly DrawnEdge[];
}

export interface DrawnNode {
  readonly lines: readonly string[];
  readonly look: "plain" | "final" | "fault" | "place" | "transition";
}

export interface DrawnEdge {
  readonly from: number;
  readonly to: number;
  /** An inhibitor arc ends in a circle, and a read arc has no head. */
  readonly look?: "inhibitor" | "read";
  readonly lines: readonly string[];
}

const MAX_LINES = 16;
const MAX_LINE_WIDTH = 80;

function fitted(lines: readonly string[]): string[] {
  const shown = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES - 1), "…"] : lines;
  return shown.map((line) => shortened(printable(line), MAX_LINE_WIDTH));
}

const DOT_LOOKS = {
  plain: "",
  final: ", peripheries=2",
  fault: ", color=red, penwidth=2",
  place: ", shape=ellipse",
  transition: ", style=filled",
};
const DOT_EDGES = { plain: "", inhibitor: ", arrowhead=odot", read: ", arrowhead=none" };
const MERMAID_EDGES = { plain: "-->", inhibitor: "--o", read: "---" };
const MERMAID_SHAPES: Partial<Record<DrawnNode["look"], (label: string) => string>> = {
  place: (label) => `((${label}))`,
  transition: (label) => `[${label}]`,
};

export function* dotLines(drawings: readonly Drawing[]): Generator<string> {
  const label = (lines: readonly string[]): string =>
    `label="${fitted(lines)
      .map((line) => dotText(line).slice(1, -1))
      .join("\\n")}"`;
  yield "digraph model {";
  yield "  node [shape=box, style=rounded];";
  for (const [part, { title, start, nodes, edges }] of drawings.entries()) {
    const id = (node: number | "start"): string => `g${part}_${node}`;
    yield `  subgraph cluster_${part} {`;
    yield `    ${label([title])};`;
    if (start !== undefined) yield `    ${id("start")} [shape=point];`;
    for (const [node, { lines, look }] of nodes.entries()) yield `    ${id(node)} [${label(lines)}${DOT_LOOKS[look]}];`;
    if (start !== undefined) yield `    ${id("start")} -> ${id(start)};`;
    for (const { from, to, lines, look } of edges)
      yield `    ${id(from)} -> ${id(to)} [${label(lines)}${DOT_EDGES[look ?? "plain"]}];`;
    yield "  }";
  }
  yield "}";
}

export function* mermaidLines(drawings: readonly Drawing[]): Generator<string> {
  const label = (lines: readonly string[]): string => `"${fitted(lines).map(escaped).join("<br>") || " "}"`;
  yield "flowchart TD";
  yield "  classDef plain stroke-width:1px";
  yield "  classDef final stroke-width:4px";
  yield "  classDef fault stroke:red,stroke-width:3px";
  for (const [part, { title, start, nodes, edges }] of drawings.entries()) {
    const id = (node: number | "start"): string => `g${part}_${node}`;
    yield `  subgraph g${part} [${label([title])}]`;
    for (const [node, { lines, look }] of nodes.entries())
      yield `    ${id(node)}${MERMAID_SHAPES[look]?.(label(lines)) ?? `(${label(lines)}):::${look}`}`;
    if (start !== undefined) yield `    ${id("start")}((" ")) --> ${id(start)}`;
    for (const { from, to, lines, look } of edges)
      yield `    ${id(from)} ${MERMAID_EDGES[look ?? "plain"]}|${label(lines)}| ${id(to)}`;
    yield "  end";
  }
}

/** Mermaid's default `maxEdges` and `maxTextSize`, which a diagram cannot raise and GitHub keeps. */
const MERMAID_LIMITS = { edges: 500, characters: 50_000 };

/** A sentence, if Mermaid would show an error instead of the drawings. */
export function mermaidObstacle(drawings: readonly Drawing[]): string | undefined {
  const edges = drawings.reduce((count, drawing) => count + drawing.edges.length + 1, 0);
  let characters = 0;
  for (const line of mermaidLines(drawings)) characters += line.length + 1;
  if (edges <= MERMAID_LIMITS.edges && characters <= MERMAID_LIMITS.characters) return undefined;
  const size = (of: typeof MERMAID_LIMITS): string =>
    `${counted(of.edges, "edge")} and ${counted(of.characters, "character")}`;
  return `this drawing has ${size({ edges, characters })}, too large for Mermaid, which draws at most ${size(MERMAID_LIMITS)} by default; use --format dot`;
}
