import type { Machine } from "../../machine/machine";
import { initialStates } from "../../machine/queries";
import type { Fairness, Path } from "../../machine/search";
import { Budget } from "../../store/memory";
import { ABSENT } from "../../store/state-list";
import { findSubgraphLasso, moversAlong } from "../scc/lasso";
import { Subgraph } from "../scc/subgraph";
import { shortenPath } from "./shorten-path";

/** Another round is worth its cost only after one that left at most this share of the length. */
const WORTHWHILE = 0.8;

/**
 * Looks for a shorter fair accepting lasso among the states near the start and near the given one.
 * A round adds about `effort` states besides the lasso's own.
 */
export function shortenLasso(machine: Machine, lasso: Path, fairness: Fairness, effort: number, bytes: number): Path {
  const subgraph = new Subgraph(machine, fairness, new Budget(bytes));
  let best = lasso;
  for (let nearStart = effort / 2; ; nearStart = 0) {
    subgraph.clear();
    const found = searchAround(subgraph, best, nearStart, effort / 2);
    const ratio = (found ?? best).states.length / best.states.length;
    if (found && ratio < 1) best = found;
    if (ratio > WORTHWHILE) return shortenPrefix(machine, best, effort);
  }
}

function shortenPrefix(machine: Machine, { states, cycleStart = 0, movers }: Path, effort: number): Path {
  const prefix = shortenPath(machine, states.slice(0, cycleStart + 1), 0, effort);
  return {
    states: prefix.concat(states.slice(cycleStart + 1)),
    cycleStart: prefix.length - 1,
    movers: movers && moversAlong(machine, prefix).concat(movers.slice(cycleStart)),
  };
}

function searchAround(subgraph: Subgraph, lasso: Path, nearStart: number, nearLasso: number): Path | undefined {
  const { machine, states } = subgraph;
  const record = (node: number, grow: boolean): boolean =>
    subgraph.record(node, 0, machine.expand(states.words, states.offsetOf(node), 0), grow);
  const sources = initialStates(machine).map((state) => subgraph.add(state, 0));
  let node = 0;
  for (; node < states.length && states.length < nearStart; node++) if (!record(node, true)) return undefined;
  const frontierEnd = states.length;
  if (sources.includes(ABSENT) || lasso.states.some((state) => subgraph.add(state, 0) === ABSENT)) return undefined;
  const size = states.length + nearLasso;
  for (; node < states.length; node++) if (!record(node, node >= frontierEnd && states.length < size)) return undefined;
  return findSubgraphLasso(subgraph, sources);
}
