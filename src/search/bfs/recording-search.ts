import type { Machine } from "../../machine/machine";
import type { SearchEnd, SearchSettings } from "../../machine/search";
import type { Budget } from "../../store/memory";
import { ANALYSIS_MARGIN } from "../../store/tuning";
import type { Goals } from "../goals";
import { AnalysisSchedule } from "../graph/analysis-schedule";
import type { StateGraph } from "../graph/state-graph";
import { COMPLETE, type Steps } from "../strategy";
import { BreadthFirstSearch } from "./breadth-first";
import type { GraphAllocator, Recording } from "./recorder";

export interface Analysis extends Recording {
  /** The most that `analyse` allocates. */
  readonly bytesPerState: number;
  readonly bytesPerEdge: number;
  /** Returns whether nothing is left to decide. Nodes are the ids of the search's store. */
  analyse(graph: StateGraph, search: BreadthFirstSearch, isComplete: boolean): Steps<boolean>;
}

/**
 * A breadth-first search that records its graph and has it analysed, now and then along the way and at the end. It
 * holds back enough memory for that, even once it has run out itself.
 */
export class RecordingSearch extends BreadthFirstSearch {
  declare protected readonly graphAllocator: GraphAllocator;

  constructor(
    machine: Machine,
    goals: Goals,
    settings: SearchSettings,
    budget: Budget,
    private readonly analysis: Analysis,
  ) {
    super(machine, goals, settings, budget, { onlyMayCycle: analysis.onlyMayCycle, movers: analysis.movers });
  }

  override *run(): Steps<SearchEnd> {
    const { analysis, budget, graphAllocator } = this;
    const schedule = new AnalysisSchedule();
    const steps = super.run();
    const analyse = (isComplete: boolean): Steps<boolean> =>
      analysis.analyse(graphAllocator.graph(this.store.roots.idCount), this, isComplete);
    let heldBack = 0;
    let step = steps.next();
    for (; !step.done; step = steps.next()) {
      yield step.value;
      // In the middle of a round, rows may be half written.
      if (step.value !== undefined) continue;
      const { states, transitions } = this.statistics();
      if (schedule.isDue(states) && (yield* analyse(false))) return COMPLETE;
      const wanted = ANALYSIS_MARGIN * (states * analysis.bytesPerState + transitions * analysis.bytesPerEdge);
      const more = Math.min(budget.free, Math.ceil(wanted) - heldBack);
      budget.used += more;
      heldBack += more;
    }
    return this.goals.areFound || (yield* analyse(step.value.kind === "complete")) ? COMPLETE : step.value;
  }
}
