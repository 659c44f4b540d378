import type { BuchiAutomaton } from "../automaton";
import { formatGuard, type GuardSyntax } from "./guard";
import { quote } from "./quote";

const HOA_SYNTAX: GuardSyntax = { true: "t", false: "f", and: "&", or: " | ", atom: String };

/** The Hanoi Omega-Automata format, version 1, with acceptance on states. */
export function formatHoa(automaton: BuchiAutomaton, atoms: readonly string[], title?: string): string {
  return [
    "HOA: v1",
    ...(title === undefined ? [] : [`name: ${quote(title)}`]),
    `States: ${automaton.states.length}`,
    `Start: ${automaton.initial}`,
    ["AP:", atoms.length, ...atoms.map(quote)].join(" "),
    "acc-name: Buchi",
    "Acceptance: 1 Inf(0)",
    "properties: trans-labels explicit-labels state-acc",
    "--BODY--",
    ...automaton.states.flatMap(({ accepting, edges }, state) => [
      `State: ${state}${accepting ? " {0}" : ""}`,
      ...edges.map(({ guard, target }) => `[${formatGuard(guard, HOA_SYNTAX)}] ${target}`),
    ]),
    "--END--\n",
  ].join("\n");
}
