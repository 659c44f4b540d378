/**
 * Structural reductions that keep the answer to one question (Berthelot, "Transformations and
 * decompositions of nets", 1987; Thierry-Mieg, "Structural reductions revisited", 2020). Each transition of the result
 * stands for a firing sequence of the original, so its runs are runs of the original.
 */

import { checkpoint } from "../base/limits";
import { entry } from "../base/memo";
import { scrambled } from "../base/scramble";
import type { Run } from "../compile/stepper/types";
import type { Verdict } from "../engines/result";
import { countsSteps } from "../ir/formula";
import {
  type Arc,
  atLeast,
  type Condition,
  conjoined,
  deadness,
  enabledTransitions,
  fire,
  MAX_TOKENS,
  mapComparisons,
  markingAfter,
  type Net,
  sumsIn,
} from "../ir/net";
import { isStutterInvariant } from "../ltl2ba/classify";
import { goalOf, type Question, runOf, transitionsOf } from "./questions";

export interface Reduction {
  readonly net: Net;
  /** The original of each place. Its tokens are the same after corresponding runs. */
  readonly places: readonly number[];
  readonly sequences: readonly (readonly number[])[];
  /** The same about the places that are left. */
  condition(original: Condition): Condition;
  /** The same with more places, whose conditions have smaller sums. */
  readonly plainer?: Reduction;
}

/**
 * What stays the same about the observed places: their reachable markings; or also, but for stuttering, the runs with
 * their ends, as LTL without X and deadlocks need; or also where those branch, as CTL without X does.
 */
export type Kept = "markings" | "runs" | "branching";

interface Macro {
  readonly arcs: readonly Arc[];
  readonly sequence: readonly number[];
}

/** A macro's arc. */
interface Use {
  readonly macro: Macro;
  /** The macro's. */
  readonly number: number;
  readonly arc: Arc;
}

/** The nodes and arcs that a reduction may go over in rounds that gain under 1%. */
const MAX_IDLE_WORK = 50_000;

export function isTest({ needs, below }: Arc): boolean {
  return needs > 0 || below < Infinity;
}

export function unreduced(net: Net): Reduction {
  const sequences = net.transitions.map((_, id) => [id]);
  return { net, places: [...net.initial.keys()], sequences, condition: (original) => original };
}

/** The net of these places, which are all that the macros touch. */
export function restricted({ initial }: Net, places: readonly number[], macros: readonly Macro[]): Reduction {
  const numbers = new Map(places.map((place, number) => [place, number]));
  const numberOf = (place: number): number => {
    const number = numbers.get(place);
    if (number === undefined) throw new Error("a place that matters was dropped");
    return number;
  };
  const transitions = macros.map(({ arcs }) => arcs.map((arc) => ({ ...arc, place: numberOf(arc.place) })));
  return {
    net: { initial: places.map((place) => initial[place]), transitions },
    places,
    sequences: macros.map(({ sequence }) => sequence),
    condition: (original) =>
      mapComparisons(original, (sum, least) =>
        atLeast(
          Array.from(sum, ([place, weight]) => [numberOf(place), weight] as const),
          least,
        ),
      ),
  };
}

/** The transitions that are not plainly dead: each place that one needs more from than it has can gain tokens. */
export function possibleTransitions({ initial, transitions }: Net): Set<number> {
  const waiting = initial.map((): number[] => []);
  const lacking = transitions.map((arcs, id) => {
    const short = arcs.filter(({ place, needs }) => needs > initial[place]);
    for (const { place } of short) waiting[place].push(id);
    return arcs.some(({ needs, below }) => needs >= below) ? Infinity : short.length;
  });
  const possible = new Set([...lacking.keys()].filter((id) => lacking[id] === 0));
  for (const id of possible) {
    checkpoint();
    for (const { place, change } of transitions[id]) {
      for (const other of change > 0 ? waiting[place].splice(0) : []) if (--lacking[other] === 0) possible.add(other);
    }
  }
  return possible;
}

/** One after the other. Undefined if they can never fire so. */
export function inSequence(first: readonly Arc[], second: readonly Arc[]): Arc[] | undefined {
  const changes = new Map(first.map(({ place, change }) => [place, change]));
  const later = second.map((arc) => {
    const gain = changes.get(arc.place) ?? 0;
    return { ...arc, needs: Math.max(0, arc.needs - gain), below: arc.below - gain };
  });
  return conjoined(first, later);
}

function hashOf(owner: number, { needs, change }: Arc): number {
  return scrambled(scrambled(scrambled(owner + 1) + needs) + change);
}

/** Keeps the first of the items that have the same arcs, in whatever order. */
export function withoutRepeats<Item>(items: readonly Item[], arcsOf: (item: Item) => readonly Arc[]): Item[] {
  const byHash = new Map<number, (readonly Arc[])[]>();
  return items.filter((item) => {
    const arcs = arcsOf(item);
    const hash = arcs.reduce((sum, arc) => (sum + hashOf(arc.place, arc)) | 0, 0);
    const alike = entry(byHash, hash >> 1, () => []);
    return !alike.some((other) => areSame(arcs, other)) && alike.push(arcs);
  });
}

function areSame(one: readonly Arc[], other: readonly Arc[]): boolean {
  const byPlace = new Map<number, Arc>();
  for (const arc of other) byPlace.set(arc.place, arc);
  return one.length === other.length && one.every((arc) => doSame(arc, byPlace.get(arc.place)));
}

function doSame({ needs, below, change }: Arc, other: Arc | undefined): boolean {
  return needs === other?.needs && below === other.below && change === other.change;
}

class Reducer {
  macros: Macro[];
  private indexed: { readonly macros: readonly Macro[]; readonly uses: Use[][] } | undefined;

  constructor(
    private readonly net: Net,
    private readonly observed: ReadonlySet<number>,
    private readonly kept: Kept,
  ) {
    const possible = possibleTransitions(net);
    this.macros = net.transitions.flatMap((arcs, id) => (possible.has(id) ? { arcs, sequence: [id] } : []));
  }

  get size(): number {
    return this.macros.reduce((size, { arcs }) => size + 1 + arcs.length, 0);
  }

  round(): void {
    this.dropPlaces();
    this.dropTransitions();
    this.agglomerate();
  }

  /** By place. */
  private uses(): Use[][] {
    const { macros, indexed } = this;
    checkpoint(macros.length);
    if (macros.length === indexed?.macros.length && macros.every((macro, at) => macro === indexed.macros[at]))
      return indexed.uses;
    const uses = this.net.initial.map((): Use[] => []);
    for (const [number, macro] of macros.entries())
      for (const arc of macro.arcs) uses[arc.place].push({ macro, number, arc });
    this.indexed = { macros, uses };
    return uses;
  }

  /** Those that never change, that nothing tests, or that are a copy of another with at least as many tokens. */
  private dropPlaces(): void {
    const { initial } = this.net;
    const uses = this.uses();
    const [isDropped, dead, byHash] = [initial.map(() => false), new Set<Macro>(), new Map<number, number[]>()];
    for (const [place, all] of uses.entries()) {
      if (all.every(({ arc }) => arc.change === 0)) {
        isDropped[place] = true;
        for (const { macro, arc } of all)
          if (initial[place] < arc.needs || initial[place] >= arc.below) dead.add(macro);
      } else if (!this.observed.has(place) && !all.some(({ arc }) => isTest(arc))) isDropped[place] = true;
      else if (all.every(({ arc }) => arc.below === Infinity)) {
        const hash = all.reduce((sum, { number, arc }) => (sum + hashOf(number, arc)) | 0, 0);
        entry(byHash, hash >> 1, () => []).push(place);
      }
    }
    for (const places of byHash.values()) {
      const least = uses[places.sort((a, b) => initial[a] - initial[b])[0]];
      const isCopy = (all: readonly Use[]): boolean =>
        all.length === least.length &&
        all.every(({ macro, arc }, at) => macro === least[at].macro && doSame(arc, least[at].arc));
      for (const place of places.slice(1)) isDropped[place] = !this.observed.has(place) && isCopy(uses[place]);
    }
    const stays = ({ place }: Arc): boolean => !isDropped[place];
    this.macros = this.macros
      .filter((macro) => !dead.has(macro))
      .map((macro) => (macro.arcs.every(stays) ? macro : { arcs: macro.arcs.filter(stays), sequence: macro.sequence }));
  }

  /** Copies, and for a goal all that neither changes what is observed nor helps to enable something that does. */
  private dropTransitions(): void {
    this.macros = withoutRepeats(this.macros, ({ arcs }) => arcs);
    if (this.kept !== "markings") return;
    const uses = this.uses();
    const relevant = new Set<Macro>();
    const asked = new Set<number>();
    const include = (place: number, sign: number): void => {
      if (asked.size === asked.add(sign * (place + 1)).size) return;
      for (const { macro, arc } of uses[place]) if (sign * arc.change > 0) relevant.add(macro);
    };
    for (const place of this.observed) for (const sign of [1, -1]) include(place, sign);
    for (const { arcs } of relevant) {
      for (const { place, needs, below } of arcs) {
        if (needs > 0) include(place, 1);
        if (below < Infinity) include(place, -1);
      }
    }
    this.macros = this.macros.filter((macro) => relevant.has(macro));
  }

  /**
   * Fuses the producers of an empty, unobserved place with its consumers, where one side is invisible and can be moved
   * next to the other in any run. A consumer that needs nothing else can fire at once: that only adds tokens earlier. A
   * lone producer that does nothing else, and shares its inputs with none, can wait until its token is wanted.
   */
  private agglomerate(): void {
    const uses = this.uses();
    const isFree = uses.map(
      (all, place) => !this.observed.has(place) && all.every(({ arc }) => arc.below === Infinity),
    );
    const consumers = uses.map((all) => all.filter(({ arc }) => arc.needs > 0));
    const [replaced, fused] = [new Set<Macro>(), [] as Macro[]];
    for (const [place, all] of uses.entries()) {
      if (
        this.net.initial[place] > 0 ||
        !isFree[place] ||
        all.length === 0 ||
        all.some(({ macro }) => replaced.has(macro))
      )
        continue;
      const [producers, takers] = [all.filter(({ arc }) => arc.needs === 0), consumers[place]];
      if (producers.length * takers.length > all.length || takers.length === 0) continue;
      if (
        !producers.every(({ arc }) => arc.change === 1) ||
        !takers.every(({ arc }) => arc.needs === 1 && arc.change === -1)
      )
        continue;
      const others = ({ macro }: Use): Arc[] => macro.arcs.filter((arc) => arc.place !== place);
      const canHurry =
        (takers.length === 1 || this.kept !== "branching") &&
        takers.every((use) => others(use).every((arc) => !isTest(arc) && isFree[arc.place]));
      const inputs = producers.length === 1 ? others(producers[0]) : [];
      const canWait =
        inputs.length > 0 &&
        inputs.every((arc) => arc.change < 0 && isFree[arc.place] && consumers[arc.place].length === 1);
      if (!canHurry && !canWait) continue;
      const pairs = producers.flatMap(({ macro: first }) =>
        takers.flatMap(({ macro: second }): Macro[] => {
          const arcs = inSequence(first.arcs, second.arcs)?.filter((arc) => arc.place !== place);
          return arcs ? [{ arcs, sequence: [...first.sequence, ...second.sequence] }] : [];
        }),
      );
      if (pairs.some(({ arcs }) => arcs.some(({ needs, change }) => Math.max(needs, change) > MAX_TOKENS))) continue;
      for (const { macro } of all) replaced.add(macro);
      for (const pair of pairs) fused.push(pair);
      // Its neighbours' consumers are not what they were.
      for (const { arcs } of pairs) for (const arc of arcs) if (arc.needs > 0) isFree[arc.place] = false;
    }
    this.macros = this.macros.filter((macro) => !replaced.has(macro)).concat(fused);
  }
}

export function reduce(net: Net, observed: ReadonlySet<number>, kept: Kept): Reduction {
  const reducer = new Reducer(net, observed, kept);
  let [before, size, idleWork] = [Infinity, reducer.size, 0];
  // In a large net, scores of rounds that each fuse a few transitions would take longer than the search.
  while (size < before && idleWork <= MAX_IDLE_WORK) {
    if (size > 0.99 * before) idleWork += size;
    reducer.round();
    [before, size] = [size, reducer.size];
  }
  const { macros } = reducer;
  const used = new Set([...observed, ...macros.flatMap(({ arcs }) => arcs.map(({ place }) => place))]);
  return restricted(
    net,
    [...used].sort((a, b) => a - b),
    macros,
  );
}

function keptFor(question: Question): Kept | undefined {
  if (goalOf(question)) return question.check === "deadlock" ? "runs" : "markings";
  if (question.kind === "ltl") return isStutterInvariant(question.formula) ? "runs" : undefined;
  return countsSteps(question.formula) ? undefined : "branching";
}

/** Undefined if every firing counts, or if a lap of the result could leave more and more in a place that was dropped. */
export function demandOf(
  questions: readonly Question[],
  isBounded: boolean,
): { readonly observed: ReadonlySet<number>; readonly kept: Kept } | undefined {
  const needs = questions.map(keptFor);
  if (needs.includes(undefined) || (!isBounded && !questions.every(goalOf))) return undefined;
  const atoms = questions.flatMap(({ check, atoms }) => (check === "deadlock" ? [] : atoms));
  const observed = atoms.flatMap(({ condition }) => sumsIn(condition).flatMap((sum) => [...sum.keys()]));
  const kept = (["branching", "runs"] as const).find((one) => needs.includes(one)) ?? "markings";
  return { observed: new Set(observed), kept };
}

export function reducedFor(net: Net, questions: readonly Question[], isBounded: boolean): Reduction | undefined {
  const demand = demandOf(questions, isBounded);
  return demand && reduce(net, demand.observed, demand.kept);
}

export function reducedQuestion({ net, condition }: Reduction, question: Question): Question {
  const atoms = question.atoms.map((atom) => ({
    text: atom.text,
    condition: question.check === "deadlock" ? deadness(net) : condition(atom.condition),
  }));
  return { ...question, atoms };
}

/** With the runs of the original net. */
export function originalVerdict(net: Net, { sequences }: Reduction, check: string, verdict: Verdict): Verdict {
  const original = (run: Run): Run => {
    const macros = transitionsOf(run).map((id) => sequences[id]);
    if (check !== "deadlock" && run.cycleStart !== macros.length)
      return runOf(macros.flat(), run.cycleStart && macros.slice(0, run.cycleStart).flat().length);
    const steps = untilDead(net, macros.flat());
    return runOf(steps, run.cycleStart === undefined ? undefined : steps.length);
  };
  if (verdict.kind === "violated") return { ...verdict, run: original(verdict.run) };
  return verdict.kind === "holds" && verdict.witness ? { ...verdict, witness: original(verdict.witness) } : verdict;
}

/** After a reduced net's deadlock only producers that were made to wait are enabled, and each uses up its inputs. */
export function untilDead(net: Net, run: readonly number[]): number[] {
  const [marking, whole] = [markingAfter(net, run), [...run]];
  for (let [id] = enabledTransitions(net, marking); id !== undefined; [id] = enabledTransitions(net, marking)) {
    checkpoint(1 + (net.transitions.length >> 6));
    fire(net.transitions[id], marking);
    whole.push(id);
  }
  return whole;
}
