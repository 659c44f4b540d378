import type { System } from "../ir/instance";
import type { Action, Transition } from "../ir/model";
import { processExpressions, systemExpressions } from "../ir/traverse";
import { buildAmpleGraph, type Node } from "./ample-graph";
import { isAnonymous } from "./anonymity";
import { TRUE } from "./conditions";
import { chooseCuts } from "./cuts";
import { Effects } from "./effects";
import { Interference } from "./interference";
import { Meetings } from "./meetings";
import { type ReductionOptions, reductionObstacle } from "./obstacles";
import { type Persistence, PersistenceAnalysis } from "./persistence";
import type { AmplePlan, AmpleRule } from "./plan";
import { ProcessGraph } from "./process-graph";
import { findRemoteReferences } from "./watchers";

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

/** Finds where one process's steps are an ample set (Peled, "All from one, one for all", 1993). */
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
  const meetings = new Meetings(system, graphs);
  const anonymous = isAnonymous(system.model, options);
  const instancesOf = (type: number): Effects[] => processes.filter(({ process }) => process.processType === type);
  const processes: Effects[] = graphs.map((graph) => {
    // Only a claim can tell a run that stops at a failure from one that goes on.
    const mayStrand = (send: Action): boolean => hasClaim && meetings.mayFail(graph, send);
    return new Effects(system, graph, references, fair, mayStrand, anonymous ? instancesOf : undefined);
  });
  const interference = new Interference(system, processes, observed, anonymous);
  const plans = processes.map((effects): ProcessPlan => {
    return { graph: effects.graph, nodes: buildAmpleGraph(effects.graph, findRules(effects, interference, anonymous)) };
  });
  const flows = ampleFlows(plans);
  for (const { graph, nodes } of plans) {
    const { process } = graph;
    // A send repeats only if receives do, and the other way round. Merging moves one process alone; and with a claim,
    // by induction, no lower pid moves in a cycle of ample steps.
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
