import type { System } from "../../ir/instance";
import type { Action, Transition } from "../../ir/model";
import { processExpressions, systemExpressions } from "../../ir/traverse";
import { type ReductionOptions, reductionObstacle } from "../obstacles";
import type { AmplePlan, AmpleRule } from "../plan";
import { buildAmpleGraph, type Node } from "./ample-graph";
import { isAnonymous } from "./anonymity";
import { TRUE } from "./conditions";
import { chooseCuts } from "./cuts";
import { Effects, Starts } from "./effects";
import { Interference } from "./interference";
import { type Persistence, PersistenceAnalysis } from "./persistence";
import { ProcessGraph } from "./process-graph";
import { findRemoteReferences } from "./remote-references";
import { RendezvousFailures } from "./rendezvous-failures";

interface ProcessPlan {
  readonly graph: ProcessGraph;
  readonly nodes: readonly Node[];
}

function findRules(effects: Effects, interference: Interference, anonymous: boolean): Map<number, Persistence> {
  const analysis = new PersistenceAnalysis(effects, interference);
  const rules = new Map<number, Persistence>();
  for (const location of effects.graph.stops) {
    const persistence = analysis.at(location);
    if (persistence) rules.set(location, persistence);
  }
  const { final } = effects.process.type;
  if (anonymous && effects.graph.stops.includes(final))
    rules.set(final, { condition: TRUE, steps: effects.graph.stepsAt(final) });
  return rules;
}

/** For each channel that a step can use, its number if the step fills it, and minus that if the step drains it. */
function flowsOf(graph: ProcessGraph, { action }: Transition): number[] {
  if (action.kind === "receive" && action.peek) return [];
  return graph.channelsOf(action).map(({ number }) => (action.kind === "send" ? number : -number));
}

/** By flow, the pids that can cause it in an ample step. */
function ampleFlows(plans: readonly ProcessPlan[]): Map<number, Set<number>> {
  const pids = new Map<number, Set<number>>();
  for (const { graph, nodes } of plans) {
    for (const { transition } of nodes.flatMap(({ edges }) => edges)) {
      for (const flow of transition ? flowsOf(graph, transition) : []) {
        pids.set(flow, (pids.get(flow) ?? new Set<number>()).add(graph.process.pid));
      }
    }
  }
  return pids;
}

/**
 * Finds where one process's steps are an ample set (Peled, "All from one, one for all", 1993). The reduced graph then has
 * the same runs up to stuttering, by the four conditions of Clarke, Grumberg and Peled, "Model checking", 1999, chapter 10.
 *
 * C0: the set is empty only if the state has no successor. A machine uses a rule only if the turn gives a successor and
 * does not loop for ever, and otherwise tries the next process or expands the state fully.
 *
 * C1: nothing that depends on a step of the set can happen before one of them. The set is all that the process can do,
 * so until then only others move. A rule's condition says that none of them, born or unborn, can come to an access that
 * conflicts with one of the set's, or with the guard of an option that is now blocked: see `Interference`. The set is
 * thus persistent (Godefroid, "Partial-order methods for the verification of concurrent systems", 1996).
 *
 * C2: the steps are invisible. All that a property, a `trace` block or a remote reference reads counts as an access of one
 * more process, which is always about to make it. A write is exempt only where it leaves each such comparison as it is.
 *
 * C3: no cycle of ample steps puts another step off for ever. Each process that moves on such a cycle goes round a loop
 * of its own locations that all have rules. Without a claim the search applies its proviso on those loops. With one,
 * `chooseCuts` takes the rule from a location of each, so that every cycle has a full expansion.
 */
export function planAmpleSets(system: System, options: ReductionOptions & { readonly hasClaim: boolean }): AmplePlan {
  const { observed, fair, hasClaim } = options;
  const plan = new Map<string, Map<number, AmpleRule>>();
  if (reductionObstacle(system.model, options)) return plan;
  const monitor = system.model.eventMonitor?.body;
  const references = findRemoteReferences([
    ...observed,
    ...systemExpressions(system.model),
    ...(monitor ? processExpressions(monitor) : []),
  ]);
  const graphs = system.processes.map((process) => new ProcessGraph(system, process));
  const rendezvous = new RendezvousFailures(system, graphs);
  const anonymous = isAnonymous(system.model, options);
  const starts = new Starts(system.model, anonymous, () => processes);
  const processes: Effects[] = graphs.map((graph) => {
    // Only a claim can tell a run that stops at a failure from one that goes on.
    const mayStrand = (send: Action): boolean => hasClaim && rendezvous.mayFail(graph, send);
    return new Effects(system, graph, references, fair, mayStrand, starts);
  });
  const interference = new Interference(system, processes, observed, anonymous);
  const plans = processes.map((effects): ProcessPlan => {
    return { graph: effects.graph, nodes: buildAmpleGraph(effects.graph, findRules(effects, interference, anonymous)) };
  });
  const flows = ampleFlows(plans);
  for (const { graph, nodes } of plans) {
    const { process } = graph;
    // On a cycle of states each queue gets as many sends as receives. So a send lies on no cycle of ample steps unless a
    // process that moves on it has an ample receive, and the other way round. Merging moves one process alone. With a
    // claim, take the lowest pid that moves on a supposed cycle: its partners all have its pid or a higher one, so its
    // loop would have been cut. Partners with lower pids can therefore be left out.
    const repeats = (pid: number): boolean => (hasClaim ? pid >= process.pid : pid === process.pid);
    const runsOut = (step: Transition): boolean => {
      const own = flowsOf(graph, step);
      return own.length > 0 && !own.some((flow) => [...(flows.get(-flow) ?? [])].some(repeats));
    };
    const { onCycle, cut } = chooseCuts(system, graph, nodes, runsOut);
    const rules = new Map<number, AmpleRule>();
    for (const node of nodes) {
      if (!node.persistence) continue;
      rules.set(node.location, {
        condition: node.persistence.condition,
        onCycle: onCycle.has(node),
        cutsCycle: cut.has(node),
      });
    }
    plan.set(process.key, rules);
  }
  return plan;
}
