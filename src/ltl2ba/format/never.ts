import { type BuchiAutomaton, isAcceptingSink } from "../automaton";
import { formatGuard, PROMELA_OPERATORS } from "./guard";

/** A Promela never claim. Each atom is the text of a Promela expression, and the title becomes a comment. */
export function formatNeverClaim(automaton: BuchiAutomaton, atoms: readonly string[], title?: string): string {
  const { initial, states } = automaton;
  // Even a bare name needs brackets, since it may be a macro for `x > 0`.
  const syntax = { ...PROMELA_OPERATORS, atom: (index: number) => `(${atoms[index]})` };
  const sink = states.findIndex((_, state) => state !== initial && isAcceptingSink(automaton, state));
  const label = (state: number): string =>
    state === sink
      ? "accept_all"
      : `${states[state].accepting ? "accept" : "T0"}_${state === initial ? "init" : `S${state}`}`;
  const block = (state: number): string[] => {
    const options = states[state].edges.map(
      ({ guard, target }) => `  :: (${formatGuard(guard, syntax)}) -> goto ${label(target)}`,
    );
    return [`${label(state)}:`, ...(options.length > 0 ? ["  if", ...options, "  fi;"] : ["  false;"])];
  };
  const others = [...states.keys()].filter((state) => state !== initial && state !== sink);
  return [
    title === undefined ? "never {" : `never { /* ${title.replace(/\s+/g, " ").replaceAll("*/", "* /")} */`,
    ...[initial, ...others].flatMap(block),
    // A claim that runs off its end is violated at once, with no search for a cycle.
    ...(sink < 0 ? [] : [`${label(sink)}:`, "  skip"]),
    "}\n",
  ].join("\n");
}
