import type { BuchiAutomaton } from "../automaton";
import { formatGuard, PROMELA_OPERATORS } from "./guard";
import { quote } from "./quote";

/** A Graphviz drawing, with accepting states as double circles. */
export function formatDot(automaton: BuchiAutomaton, atoms: readonly string[], title?: string): string {
  const atom = (index: number): string => (/^\w+$/.test(atoms[index]) ? atoms[index] : `(${atoms[index]})`);
  const syntax = { ...PROMELA_OPERATORS, atom };
  return [
    "digraph automaton {",
    "  rankdir=LR;",
    ...(title === undefined ? [] : [`  ${label(title)};`]),
    "  start [shape=point];",
    `  start -> ${automaton.initial};`,
    ...automaton.states.flatMap(({ accepting, edges }, state) => [
      `  ${state} [shape=${accepting ? "doublecircle" : "circle"}];`,
      ...edges.map(({ guard, target }) => `  ${state} -> ${target} [${label(formatGuard(guard, syntax))}];`),
    ]),
    "}\n",
  ].join("\n");
}

function label(text: string): string {
  return `label=${dotText(text)}`;
}

export function dotText(text: string): string {
  // Graphviz decodes HTML entities even in plain labels, and `x&lt;` may be the user's own text.
  return quote(text.replace(/&(?=#?\w+;)/g, "&amp;"));
}
