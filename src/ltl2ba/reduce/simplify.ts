import type { Graph } from "../symbolic/graph";
import type { Labels } from "../symbolic/labels";
import { mergeBisimilar } from "./bisimulation";
import { prune } from "./prune";
import { reduceBackward, reduceForward } from "./simulation";
import { bypassTransient } from "./transient";

const STEPS_PER_PASS = 2_000_000;

/** Applies the reductions until they remove no more states. One that would take too long is left out. */
export function simplify(labels: Labels, original: Graph, form: "generalized" | "buchi"): Graph {
  let graph = prune(labels, original, form, "rejecting");
  const attempt = (pass: (labels: Labels, graph: Graph) => Graph): boolean => {
    const reduced = labels.budget.within(STEPS_PER_PASS, () => pass(labels, graph));
    graph = reduced ?? graph;
    return reduced !== undefined;
  };
  for (let size = Number.POSITIVE_INFINITY; graph.length < size && graph.length > 1; ) {
    size = graph.length;
    if (!attempt(reduceForward)) {
      attempt(mergeBisimilar);
      break;
    }
    graph = prune(labels, graph, form, "accepting");
    attempt(reduceForward);
    attempt(bypassTransient);
    attempt(reduceBackward);
    graph = prune(labels, graph, form, "rejecting");
  }
  return graph;
}
