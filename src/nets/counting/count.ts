/** `whorl stats` for a net: the number of its markings, and the range of each place. */

import { attempt, Interrupted, isRefusal, type Limits, withGrace, within } from "../../base/limits";
import { CENSUS_CHECK } from "../../engines/check";
import { DEFAULT_MAX_BYTES, type Supervisor } from "../../engines/engine";
import { type CheckResult, type InconclusiveReason, unsearched, type Verification } from "../../engines/result";
import type { Exploration } from "../../engines/symbolic/exploration";
import { errorNotes } from "../../engines/symbolic/findings";
import { Meter } from "../../engines/symbolic/meter";
import { explore } from "../../engines/symbolic/reachability";
import { subjectOf } from "../../engines/symbolic/subject";
import type { Model } from "../../ir/model";
import { type Net, nodesIn } from "../../ir/net";
import { labelsOf, netOf } from "../../ir/net-model";
import type { Census, VariableFigures } from "../../system/census";
import { type EngineChoice, limitsOf, type VerifyOptions } from "../../verify/options";
import { verifyModel } from "../../verify/verify";
import { pumpSummary } from "../accounts";
import { placeBounds } from "../bounds";
import { LocalSearch } from "../local";
import { Markings } from "../markings";
import { narrow } from "../narrow";
import { StateEquation } from "../state-equation";
import { listAll } from "../tree-search";
import { extremesBy, residualOf } from "./equations";
import { extremeSum, type Layer, layersOf, weightedCount } from "./weighing";

/** For the first look for a run that pumps, and for later ones by the diagrams' work: about a quarter of their time. */
const PUMP_WORK = { first: 10_000_000, perUnit: 40 };
/**
 * Diagrams that have found no more markings than this, in this share of the time, are joined by the explicit engine. On
 * a net with more nodes that is too slow to help.
 */
const HAND_OVER = { states: 20_000_000, time: 1 / 2, mostMilliseconds: 30_000, nodes: 1000 };

/** For each node of such a net. Its markings are first listed for about as long as diagrams take to start. */
const LISTING_WORK = 50_000;

function censusWith(places: readonly VariableFigures[]): Census {
  return { variables: places, channels: [], processes: [], statements: [] };
}

class Counter {
  private readonly net: Net;
  private readonly limits: Limits;
  private readonly bounds: readonly number[];
  private readonly local: LocalSearch;
  private isBounded: boolean;
  /** Each marking that the diagrams find stands for many. */
  private isWeighted = false;
  /** The result so far. */
  result: CheckResult = unsearched(CENSUS_CHECK, "time-limit");

  constructor(
    private readonly model: Model,
    private readonly options: VerifyOptions,
  ) {
    this.net = netOf(model);
    this.limits = limitsOf(options);
    const equation = new StateEquation(this.net);
    this.bounds = placeBounds(this.net, equation);
    this.isBounded = this.bounds.every(Number.isFinite);
    this.local = new LocalSearch(new Markings(this.net, options.maxBytes ?? DEFAULT_MAX_BYTES), equation);
  }

  async count(): Promise<CheckResult> {
    const { engine = "auto", deadline = Infinity } = this.options;
    const canList = engine === "auto" && nodesIn(this.net) <= HAND_OVER.nodes;
    const handOver = Date.now() + Math.min(HAND_OVER.time * (deadline - Date.now()), HAND_OVER.mostMilliseconds);
    const isFew = (): boolean => canList && !this.isWeighted && this.result.states <= HAND_OVER.states;
    const limits: Limits = () => this.limits() ?? (isFew() && Date.now() > handOver ? "time-limit" : undefined);
    try {
      within(withGrace(limits), () => {
        if (this.findsPump() || engine === "explicit") return;
        if (engine !== "auto" || canList || !this.byListing()) this.byDiagrams(limits);
      });
    } catch (error) {
      // The engine's own thread has a stack for many more levels.
      if (isRefusal(error)) return this.byEngine("symbolic");
      if (!(error instanceof Interrupted)) throw error;
      // The weights may have been what was too large.
      if (this.isWeighted && !this.limits()) return this.byEngine("symbolic");
      this.giveUp(error.reason);
      return isFew() && !this.limits() ? this.byEngine(engine) : this.result;
    }
    return engine === "explicit" && this.result.notes.length === 0 ? this.byEngine(engine) : this.result;
  }

  private giveUp(reason: InconclusiveReason, notes: readonly string[] = []): void {
    this.result = { ...this.result, verdict: { kind: "inconclusive", reason }, notes };
  }

  private findsPump(work = PUMP_WORK.first): boolean {
    const found = this.isBounded ? undefined : this.local.pump(work);
    this.isBounded ||= found === "none";
    if (typeof found !== "object") return false;
    this.giveUp("unbounded", [`${pumpSummary(this.model, found)} 'whorl verify' shows that run.`]);
    return true;
  }

  private byListing(): boolean {
    const started = performance.now();
    const { markings } = this.local;
    const figures = listAll(markings, LISTING_WORK * nodesIn(this.net));
    if (!figures) {
      markings.release();
      return false;
    }
    const { places } = labelsOf(this.model);
    this.result = {
      ...{ ...this.result, ...figures, verdict: { kind: "holds" }, engine: "explicit" },
      exactStates: String(figures.states),
      seconds: (performance.now() - started) / 1000,
      census: censusWith(markings.ranges().map((range, place) => ({ name: places[place], ...range }))),
    };
    return true;
  }

  private byDiagrams(limits: Limits): void {
    const { net, model } = this;
    const residual = residualOf(net);
    this.isWeighted = residual.equations.some(({ kind }) => kind === "merged");
    const bounds = this.isWeighted ? placeBounds(residual.net, new StateEquation(residual.net)) : this.bounds;
    const narrowed = narrow(residual.net, bounds, labelsOf(model), []);
    const labels = narrowed.model.globals.variables.map(
      (variable) => ({ kind: "read", reference: { variable, indices: [] } }) as const,
    );
    const { system } = subjectOf({ model: narrowed.model, checks: [], fairness: "none", reduce: false }, { labels });
    const meter = new Meter(this.supervisor(limits), [CENSUS_CHECK]);
    const pumps = ({ space }: Exploration): boolean => this.findsPump(PUMP_WORK.perUnit * space.work);
    const exploration = explore(system, meter, (part) => part.isComplete || !pumps(part));
    if (!exploration.isComplete) return;
    if (narrowed.mayOverflow && errorNotes(exploration).length > 0) {
      if (!pumps(exploration)) this.giveUp("too-many-tokens");
      return;
    }
    const { forest, order } = exploration.space;
    const placeAt = new Map(
      system.labels.map((label, place) => [label.kind === "read" && label.variable.firstSlot, place]),
    );
    const layers = layersOf(
      forest,
      exploration.stored(),
      order.map((slot) => placeAt.get(slot) ?? -1),
      (place) => narrowed.offsets[place] ?? 0,
    );
    const varying = new Set(layers.map(({ place }) => place));
    const fixed = residual.net.initial.flatMap((tokens, place): Layer[] =>
      varying.has(place) || residual.gone.has(place)
        ? []
        : [{ place, starts: [0, 1], tokens: [tokens], children: [0] }],
    );
    const all = [...fixed, ...layers];
    meter.count(weightedCount(all, residual), true);
    const extremeOf = extremesBy(residual);
    const places = labelsOf(model).places.map((name, place) => {
      const [min, max] = [-1, 1].map((sign) => extremeSum(all, extremeOf(place, sign), sign));
      return { name, min, max };
    });
    this.result = { ...meter.result(CENSUS_CHECK, { kind: "holds" }), engine: "symbolic", census: censusWith(places) };
  }

  private supervisor(limits: Limits): Supervisor {
    const { maxBytes = DEFAULT_MAX_BYTES, onProgress } = this.options;
    const started = performance.now();
    return {
      ...{ limits, maxBytes, isWanted: () => true, report() {}, async pause() {} },
      progress: (checks, figures) => {
        const seconds = (performance.now() - started) / 1000;
        this.result = { ...this.result, ...figures, engine: "symbolic", seconds };
        onProgress?.({ ...figures, checks, engine: "symbolic", seconds });
      },
    };
  }

  private async byEngine(engine: EngineChoice): Promise<CheckResult> {
    const labels = labelsOf(this.model);
    const { model, offsets, mayOverflow } = narrow(this.net, this.bounds, labels, []);
    const checks = [CENSUS_CHECK, ...(mayOverflow ? ["assertions"] : [])];
    const [result, overflow] = (await verifyModel(model, { ...this.options, engine, checks })).results;
    const figures = new Map(result.census?.variables.map((variable) => [variable.name, variable]));
    const places = labels.places.map((name, place) => {
      const { min, max } = figures.get(name) ?? {
        min: model.net?.initial[place] ?? 0,
        max: model.net?.initial[place] ?? 0,
      };
      return { name, min: min + offsets[place], max: max + offsets[place] };
    });
    this.result = { ...result, census: censusWith(places) };
    const fit = overflow?.verdict;
    if (fit && fit.kind !== "holds") {
      this.result = { ...this.result, exactStates: undefined };
      this.giveUp(fit.kind === "violated" ? "too-many-tokens" : fit.reason);
    }
    return this.result;
  }
}

export async function countMarkings(model: Model, options: VerifyOptions): Promise<Verification> {
  const counter = attempt(withGrace(limitsOf(options)), () => new Counter(model, options));
  return {
    results: [counter instanceof Interrupted ? unsearched(CENSUS_CHECK, counter.reason) : await counter.count()],
    warnings: [],
  };
}
