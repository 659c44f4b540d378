import { entry } from "../../base/memo";
import { withOrders } from "../../ir/comparison";
import { constant, type Expression } from "../../ir/expression";
import type { ProcessInstance, System } from "../../ir/instance";
import { oneOf, type Values } from "../../ir/intervals";
import { keyOf } from "../../ir/key";
import { actionExpressions } from "../../ir/traverse";
import { ValueAnalysis } from "../../ir/value-analysis";
import { once } from "../../system/lazy";
import { type Access, conflictKey, only, type Space } from "./access";
import { compare, overlap } from "./comparisons";
import { and, binary, FALSE, not, or, TRUE, withTruth } from "./conditions";
import type { Effects } from "./effects";
import { Footprint } from "./footprint";
import { addUse, type Conflict, listOf, type Rival, SpaceUses, type Threat, type Use } from "./uses";

/** A condition that waits for more processes than this is seldom true and slow to test. */
const MAX_AWAITED_PROCESSES = 3;
/** A longer process is taken to be always near all of its accesses, which keeps the analysis near-linear. */
const MAX_FOLLOWED_LOCATIONS = 1024;
/** The place of what a process touches while it is being created. */
const BIRTH = -1;

function observerAccesses(system: System, observed: readonly Expression[]): Access[] {
  const analysis = new ValueAnalysis(system, undefined);
  const footprint = new Footprint(system, analysis, (expression) => analysis.of(expression));
  for (const expression of observed) footprint.truth(expression, undefined);
  for (const { action } of system.model.eventMonitor?.body.transitions ?? []) {
    for (const expression of actionExpressions(action)) footprint.value(expression);
    if (action.kind === "send" || action.kind === "receive")
      footprint.replaceChannels(analysis.channels(action.channel));
  }
  footprint.touch("everything", true);
  return footprint.accesses;
}

function conflictsWithWrite({ stored }: Access, other: Access): boolean {
  if (!stored) return true;
  if (other.write)
    return !(stored.min === stored.max && other.stored?.min === stored.min && other.stored.max === stored.max);
  const { test } = other;
  return test?.wanted === undefined || compare(test.orders, stored, test.bound) !== test.wanted;
}

/** Knows what every process and property touches, and so when one access is safe from all the others. */
export class Interference {
  private readonly uses = new Map<Space, SpaceUses>();
  private readonly observed = new Map<Space, Map<string, Use>>();
  private readonly created = new Set<number>();
  private readonly distances = new Map<Use, ReadonlySet<number>>();
  private readonly answers = new Map<readonly Rival[], Map<ProcessInstance, Expression>>();

  constructor(
    system: System,
    processes: readonly Effects[],
    observed: readonly Expression[],
    private readonly anonymous: boolean,
  ) {
    for (const { action } of system.model.processTypes.flatMap(({ transitions }) => transitions)) {
      if (action.kind === "run") this.created.add(action.processType);
    }
    for (const effects of processes) {
      // A `provided` clause is evaluated, and can fail, even while the exit has to wait.
      const { final, provided } = effects.process.type;
      const record = (accesses: readonly Access[], place: number): void => {
        const atBirthOrExit = place === BIRTH || (place === final && !provided);
        for (const access of accesses)
          entry(this.uses, access.space, () => new SpaceUses()).add(effects, access, place, atBirthOrExit);
      };
      for (const location of effects.graph.steps.keys()) record(effects.at(location), location);
      if (this.created.has(effects.process.processType)) record(effects.atBirth(), BIRTH);
    }
    const enabledness = processes.flatMap((effects) => effects.ofEnabledness());
    for (const access of [...observerAccesses(system, observed), ...enabledness]) {
      addUse(
        entry(this.observed, access.space, () => new Map()),
        access,
        BIRTH,
      );
    }
  }

  /**
   * A condition under which the access is invisible, and commutes with all that others can do until the process moves.
   * With `mustPass`, states in which the access's test blocks its step are of no interest.
   */
  safety(process: ProcessInstance, access: Access, mustPass: boolean): Expression {
    const { elements, selector, when } = access;
    const safeAt = (values: Values): Expression => this.elementSafety(process, access, values, mustPass);
    const everywhere = safeAt(elements);
    const listed = everywhere !== TRUE && listOf(elements);
    if (!listed || !selector || listed.length === 1) return or(not(when), everywhere);
    const better = listed
      .map((element) => ({ element, safe: safeAt(only(element)) }))
      .filter(({ safe }) => keyOf(safe) !== keyOf(everywhere))
      .map(({ element, safe }) => and(binary("==", selector, constant(element)), safe));
    return or(not(when), ...better, everywhere);
  }

  private elementSafety(process: ProcessInstance, access: Access, elements: Values, mustPass: boolean): Expression {
    const unseen = this.invisibility(access, elements);
    if (unseen === FALSE) return FALSE;
    const key = conflictKey({ ...access, elements });
    const avoid = (variant: string, conflict: Conflict): Expression => {
      const rivals = this.rivalsFor(access.space, elements, `${key} ${variant}`, conflict);
      if (rivals.length === 0) return TRUE;
      const answers = entry(this.answers, rivals, () => new Map<ProcessInstance, Expression>());
      return entry(answers, process, () => this.absence(process, access.space, rivals));
    };
    if (access.write)
      return and(
        unseen,
        avoid("", (other) => conflictsWithWrite(access, other)),
      );
    const unwritten = avoid("", ({ write }) => write);
    const { test } = access;
    if (!test || unwritten === TRUE) return unwritten;
    const lasting = [true, false]
      .filter((truth) => !mustPass || test.wanted !== !truth)
      .map((truth) => {
        const spoils: Conflict = ({ write, stored }) =>
          write && (!stored || compare(test.orders, stored, test.bound) !== truth);
        const kept = avoid(`${truth}`, spoils);
        return keyOf(kept) === keyOf(unwritten) ? FALSE : and(withTruth(test.expression, truth), kept);
      });
    return or(...lasting, unwritten);
  }

  /** A write is invisible to a comparison with a constant that has the same truth before and after it. */
  private invisibility({ space, write, stored, target }: Access, elements: Values): Expression {
    const conditions = [...(this.observed.get(space)?.values() ?? [])].map(({ access: other }) => {
      if (!(write || other.write) || !overlap(elements, other.elements)) return TRUE;
      const { test } = other;
      if (!test || !stored || !target || test.bound.min !== test.bound.max) return FALSE;
      const after = compare(test.orders, stored, test.bound);
      if (after === undefined) return FALSE;
      return withTruth(withOrders(test.orders, target, constant(test.bound.min)), after);
    });
    return and(...conditions);
  }

  /**
   * A condition under which no other process, born or unborn, can come to a conflicting access.
   *
   * Among anonymous processes the search skips most orders of starts, so the bounds lack most pids that a process can
   * get. But a run up to its first conflict with an ample step commutes with that step, so the search does start each
   * process of that run, with the same arguments and at some pid, or else it leaves the bounds and is done again. Any
   * known instance may therefore stand for an unborn process, the asking one included.
   */
  private absence(process: ProcessInstance, space: Space, rivals: readonly Rival[]): Expression {
    const conditions: Expression[] = [];
    const unborn = new Set<number>();
    for (const { effects, alive, orUnborn } of rivals) {
      const { pid, processType, type } = effects.process;
      if (pid === process.pid && !this.anonymous) continue;
      // While a process lives, none with a lower pid is created or removed, and nor are the channels that it owns.
      const mayBeBorn = this.anonymous || pid > process.pid;
      const threat = mayBeBorn ? orUnborn : alive;
      if (!threat) continue;
      if (type.locations.length > MAX_FOLLOWED_LOCATIONS) return FALSE;
      const { locations, isFromBirth } = threat();
      if (mayBeBorn && isFromBirth && this.created.has(processType)) unborn.add(processType);
      if (pid === process.pid || locations.length === 0) continue;
      if (conditions.length === MAX_AWAITED_PROCESSES || locations.length === effects.graph.stops.length) return FALSE;
      conditions.push(not({ kind: "remoteLabel", processType, pid: constant(pid), locations }));
    }
    if (unborn.size > 0 && space !== "starts") {
      const parents = this.rivalsFor("starts", oneOf([...unborn]), `${[...unborn]}`, () => true);
      conditions.push(this.absence(process, "starts", parents));
    }
    return and(...conditions);
  }

  /** The processes with a conflicting use of these elements. They are the same whoever asks with this key. */
  private rivalsFor(space: Space, elements: Values, key: string, conflict: Conflict): readonly Rival[] {
    const uses = this.uses.get(space);
    if (!uses) return [];
    return entry(uses.rivals, key, () =>
      uses.overlapping(elements, conflict).map(([effects, all]) => {
        const threatOf = (some: Use[]): Rival["alive"] =>
          some.length > 0 ? once(() => this.threat(effects, some)) : undefined;
        return { effects, orUnborn: threatOf(all), alive: threatOf(all.filter((use) => !use.atBirthOrExit)) };
      }),
    );
  }

  private threat({ graph, process }: Effects, uses: readonly Use[]): Threat {
    const near = uses.map((use) =>
      entry(this.distances, use, () => graph.leadingTo(use.places.filter((place) => place !== BIRTH))),
    );
    const isNear = (location: number): boolean => near.some((locations) => locations.has(location));
    return {
      locations: graph.stops.filter(isNear),
      isFromBirth: isNear(process.type.start) || uses.some(({ places }) => places.includes(BIRTH)),
    };
  }
}
