import type { CtlFormula } from "../../../ir/formula";
import { type Machine, NO_MOVER, Status } from "../../../machine/machine";
import type { Fairness, Path, Search, SearchEnd, SearchSettings, SearchStatistics } from "../../../machine/search";
import { AnalysisSchedule } from "../../../search/scc/analysis-schedule";
import { lassoOf } from "../../../search/scc/lasso";
import { RecordingSearch } from "../../../search/scc/recording-search";
import { StateGraph } from "../../../search/scc/state-graph";
import { accountOf } from "./account";
import { type Claim, Claims } from "./claims";
import { type Evidence, findEvidence } from "./evidence";
import { LABELLING_BYTES_PER_EDGE, LABELLING_BYTES_PER_NODE, Labelling, type Structure, type Task } from "./labelling";

/** Formulas whose atoms are the machine's probes. */
export interface CtlQuestions {
  readonly formulas: readonly CtlFormula[];
  readonly atomTexts: readonly string[];
  readonly fairness: Fairness;
}

export interface CtlAnswer {
  /** "faulty" if the answer depends on a state where a probe is a run-time error. The path then leads to one. */
  readonly kind: "holds" | "fails" | "faulty";
  /** The counterexample or witness. A formula that holds without resting on any path has none. */
  readonly path?: Path;
  readonly account: string;
}

/** A machine without a claim has one initial state. */
const START = 0;
/** Memory is held back for this many times the edges seen so far. */
const EDGE_MARGIN = 1.25;

/**
 * Records the whole graph of a machine that has no claim and keeps all branching, and labels it. A formula that part
 * of the graph decides is answered sooner. Findings are by the formula's index.
 */
export class CtlSearch implements Search<CtlAnswer> {
  readonly findings = new Map<number, CtlAnswer>();
  private readonly search: RecordingSearch;
  private readonly schedule = new AnalysisSchedule();
  private readonly claims: readonly { readonly holds: Claim; readonly fails: Claim }[];
  private analysis: Task<void> | undefined;
  private explored: SearchEnd | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly questions: CtlQuestions,
    settings: SearchSettings,
  ) {
    const claims = new Claims();
    this.claims = questions.formulas.map((formula) => ({
      holds: claims.of(formula, true),
      fails: claims.of(formula, false),
    }));
    const recording = { onlyMayCycle: false, movers: questions.fairness !== "none" };
    const bytesPerState = LABELLING_BYTES_PER_NODE + 2 * claims.count + machine.code.probeCount;
    this.search = new RecordingSearch(machine, 0, { ...settings, store: "exact" }, recording, bytesPerState);
  }

  async advance(milliseconds: number, maxStates: number): Promise<SearchEnd | undefined> {
    const until = performance.now() + milliseconds;
    do {
      if (!this.analysis) await this.explore(Math.max(0, until - performance.now()), maxStates);
      else if (this.analysis.next().done) this.analysis = undefined;
      if (this.findings.size === this.claims.length) return { kind: "complete" };
      if (this.explored && !this.analysis) return this.explored;
    } while (performance.now() < until && (this.analysis || this.statistics().states < maxStates));
    return undefined;
  }

  statistics(): SearchStatistics {
    return this.search.statistics();
  }

  close(): void {
    this.search.exploration.close();
  }

  private async explore(milliseconds: number, maxStates: number): Promise<void> {
    const edgeBytes = Math.ceil(this.statistics().transitions * EDGE_MARGIN) * LABELLING_BYTES_PER_EDGE;
    const end = await this.search.advance(milliseconds, Math.min(maxStates, this.schedule.nextSize), edgeBytes);
    this.explored = end;
    if (end ? end.kind !== "thread-died" : this.schedule.isDue(this.statistics().states)) {
      this.analysis = this.analyse(end?.kind === "complete");
    }
  }

  private *analyse(complete: boolean): Task<void> {
    const structure = this.evaluateAtoms(complete);
    if (structure.graph.size === 0) {
      for (const index of complete ? this.claims.keys() : []) {
        this.findings.set(index, { kind: "fails", path: { states: [] }, account: "The model cannot start." });
      }
      return;
    }
    const labelling = new Labelling(structure);
    for (const [index, { holds, fails }] of this.claims.entries()) {
      if (this.findings.has(index)) continue;
      if ((yield* labelling.label(holds))[START])
        this.findings.set(index, yield* this.answer("holds", labelling, holds));
      else if ((yield* labelling.label(fails))[START]) {
        this.findings.set(index, yield* this.answer("fails", labelling, fails));
      } else if (complete && structure.faulty) {
        const path = { states: this.search.exploration.pathTo(structure.faulty.indexOf(1)) };
        const account = "The run reaches a state where a condition of the formula is a run-time error.";
        this.findings.set(index, { kind: "faulty", path, account });
      }
    }
  }

  private evaluateAtoms(complete: boolean): Structure {
    const { machine } = this;
    const { exploration } = this.search;
    const graph = new StateGraph(exploration.graph());
    const atoms = Array.from({ length: machine.code.probeCount }, () => new Uint8Array(graph.size));
    let faulty: Uint8Array | undefined;
    for (let node = 0; node < graph.size; node++) {
      if (!graph.isRecorded(node)) continue;
      machine.status[0] = 0;
      const values = exploration.probe(node);
      for (let atom = 0; atom < atoms.length; atom++) atoms[atom][node] = values[atom] === 0 ? 0 : 1;
      if (machine.status[0] & Status.RunTimeError) {
        faulty ??= new Uint8Array(graph.size);
        faulty[node] = 1;
      }
    }
    return { graph, complete, fairness: this.questions.fairness, atoms, faulty };
  }

  private *answer(kind: "holds" | "fails", labelling: Labelling, claim: Claim): Task<CtlAnswer> {
    const evidence = yield* findEvidence(labelling, claim, START);
    const account = accountOf(evidence, this.questions.atomTexts, this.questions.fairness);
    if (kind === "holds" && evidence.stages.length === 0) return { kind, account };
    return { kind, account, path: this.pathOf(evidence, labelling.structure.graph) };
  }

  private pathOf({ stem, cycle }: Evidence, graph: StateGraph): Path {
    const stateOf = (node: number): Int32Array => this.search.exploration.stateOf(node);
    const states = stem.nodes.map(stateOf);
    if (!cycle) return { states };
    const source = { machine: this.machine, graph, fairness: this.questions.fairness, stateOf };
    const lasso = lassoOf(source, states.slice(0, -1), cycle);
    if (cycle.edges.length > 0) return lasso;
    return { ...lasso, states: [...states, stateOf(cycle.nodes[0])], movers: lasso.movers?.concat(NO_MOVER) };
  }
}
