import { initialStates } from "../../machine/queries";
import type { Path } from "../../machine/search";
import { ABSENT } from "../../store/state-list";
import { WORTHWHILE_RATIO } from "../../store/tuning";
import { findSubgraphLasso, moversAlong } from "../graph/lasso";
import type { Subgraph } from "../graph/subgraph";
import { shortenPath } from "./shorten-path";

/**
 * Ever shorter fair accepting lassos, from among the states near the start and near the given one. A round adds about
 * `effort` states besides the lasso's own.
 */
export function* shortenLasso(scratch: Subgraph, lasso: Path, effort: number): Generator<Path> {
  let best = lasso;
  for (let nearStart = effort / 2, ratio = 0; ratio <= WORTHWHILE_RATIO; nearStart = 0) {
    const found = searchAround(scratch, best, nearStart, effort / 2) ?? best;
    ratio = found.states.length / best.states.length;
    if (ratio < 1) best = found;
    yield best;
  }
  const { states, cycleStart = 0, movers } = best;
  for (const stem of shortenPath(scratch, states.slice(0, cycleStart + 1), 0, effort)) {
    yield {
      states: stem.concat(states.slice(cycleStart + 1)),
      cycleStart: stem.length - 1,
      movers: movers && moversAlong(scratch.machine, stem).concat(movers.slice(cycleStart)),
    };
  }
}

function searchAround(scratch: Subgraph, lasso: Path, nearStart: number, nearLasso: number): Path | undefined {
  const { machine, states } = scratch;
  scratch.clear();
  const sources = initialStates(machine).map((state) => scratch.add(state, 0));
  let node = 0;
  for (; node < states.length && states.length < nearStart; node++) if (!scratch.expand(node, true)) return undefined;
  const frontierEnd = states.length;
  if (sources.includes(ABSENT) || !scratch.addAll(lasso.states)) return undefined;
  const size = states.length + nearLasso;
  for (; node < states.length; node++) {
    if (!scratch.expand(node, node >= frontierEnd && states.length < size)) return undefined;
  }
  return findSubgraphLasso(scratch, sources);
}
