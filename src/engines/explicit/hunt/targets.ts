import { checkpoint } from "../../../base/limits";
import { entry } from "../../../base/memo";
import type { Layout } from "../../../compile/layout/layout";
import { maskOf } from "../../../compile/layout/packing";
import { Status } from "../../../machine/machine";
import type { Guide, Hints, Target } from "../../../search/hunt/novelty-search";
import type { Family } from "../../../search/hunt/projections";
import { COUNTER_BITS, GUIDE } from "../../../store/tuning";
import type { Command, Procedure, Update, UpdateOf } from "../../../system/command";
import { Specialiser } from "../../../system/specialise";
import type { TransitionSystem } from "../../../system/system";
import { equals, not, type Term } from "../../../system/term";
import type { StateVariable } from "../../../system/variable";
import { type Assignments, BranchDistance, both, either, type Measure, NEAR } from "./branch-distance";

/** A way through a step up to some point: its last guard or assignment, and the way to that. */
interface Way {
  readonly last: Guard | UpdateOf<"assign">;
  readonly earlier: Way | undefined;
}

interface Guard {
  readonly kind: "guard";
  readonly condition: Term;
  /** Set if the condition is that a process is at this location. */
  readonly location?: string;
}

interface Ways {
  /** To the failure of each assertion. */
  readonly failures: Way[];
  /** By location, the steps that lead there. */
  readonly entrances: Map<string, Way[]>;
}

function guarded(earlier: Way | undefined, condition: Term, location?: string): Way {
  return { last: { kind: "guard", condition, location }, earlier };
}

export function hintsOf(system: TransitionSystem, layout: Layout): Hints {
  return { targets: targetsOf(system, layout), families: familiesOf(layout) };
}

/** One for each declaration, and one for the locations of all processes. */
function familiesOf({ fields }: Layout): Family[] {
  const families = new Map<string, { starts: number[]; isQueued: boolean }>();
  for (const field of fields.values()) {
    const { storage, role, declared, lengthIn } = field.variable;
    if (storage !== "state" || field.bits === 0) continue;
    const { starts } = entry(families, role === "control" ? role : declared, () => ({
      starts: [],
      isQueued: !!lengthIn,
    }));
    for (let element = 0; element < field.count; element++) {
      const [word, mask] = maskOf(field, element);
      starts.push(32 * word + 31 - Math.clz32(mask & -mask));
    }
  }
  return [...families.values()];
}

/** The states in which an invariant is false or an assertion is about to fail, for best-first search to head for. */
function targetsOf(system: TransitionSystem, layout: Layout): Target[] {
  // The layout has room only for the values seen so far, with which an assertion may be unable to fail.
  const isOpen = ({ role }: StateVariable): boolean => role === "data" || role === "length";
  const specialiser = new Specialiser(
    new Map(
      [...layout.fields].map(([variable, { domain }]) => [variable, isOpen(variable) ? variable.domain : domain]),
    ),
  );
  const { failures, entrances } = waysThrough(specialiser.command(system.next), specialiser);
  const target = (goal: number, way: Way): Target => ({ goal, guide: () => guideAlong(way, entrances, layout) });
  return [
    ...system.invariants.map((invariant, index) =>
      target(Status.FirstInvariant << index, guarded(undefined, not(specialiser.term(invariant)))),
    ),
    ...failures.map((way) => target(Status.Failed, way)),
  ];
}

export function hasCounters({ fields }: Layout): boolean {
  return [...fields.values()].some(({ bits, variable }) => bits >= COUNTER_BITS && bits < variable.type.bits);
}

/** Where ways meet, only the shortest goes on. */
function waysThrough(next: Command, specialiser: Specialiser): Ways {
  const ways: Ways = { failures: [], entrances: new Map() };
  const called = new Set<Procedure>();
  const queue: [Command, Way | undefined][] = [[next, undefined]];
  for (const [command, way] of queue) {
    checkpoint();
    if (queue.length > GUIDE.maxCommands) break;
    if ("next" in command) queue.push([command.next, "updates" in command ? pass(command.updates, way, ways) : way]);
    if ("options" in command) for (const option of command.options()) queue.push([option, way]);
    if ("otherwise" in command) queue.push([command.otherwise, way]);
    if ("procedure" in command && called.size < called.add(command.procedure).size)
      queue.push([command.procedure.body(), way]);
    if (command.kind === "if") {
      queue.push([command.whenTrue, guarded(way, command.condition)]);
      queue.push([command.whenFalse, guarded(way, not(command.condition))]);
    }
    if (command.kind === "switch") {
      for (const [branch, [value]] of specialiser.branches(command)) {
        const { on } = command;
        queue.push([
          branch,
          guarded(way, equals(on, value), on.kind === "read" ? locationOf(on.variable, value) : undefined),
        ]);
      }
    }
  }
  return ways;
}

function locationOf({ role, id }: StateVariable, value: number): string | undefined {
  return role === "control" ? `${id} ${value}` : undefined;
}

/** Extends a way by some updates, and notes what they do. */
function pass(updates: readonly Update[], before: Way | undefined, { failures, entrances }: Ways): Way | undefined {
  let way = before;
  let location: string | undefined;
  for (const update of updates) {
    if (update.kind === "assert") failures.push(guarded(way, not(update.condition)));
    if (update.kind !== "assign") continue;
    way = { last: update, earlier: way };
    if (update.value.kind === "constant") location ??= locationOf(update.variable, update.value.value);
  }
  if (location && way) entry(entrances, location, () => []).push(way);
  return way;
}

function partsOf(way: Way): Way["last"][] {
  const parts = [];
  for (let at: Way | undefined = way; at; at = at.earlier) parts.push(at.last);
  return parts.reverse();
}

/** Adds up the distances of a way's guards. If its process is elsewhere, the way begins with a step to its location. */
function guideAlong(way: Way, entrances: Ways["entrances"], layout: Layout): Guide {
  const distances = new BranchDistance(layout, GUIDE.maxTerms);
  function measure(parts: readonly Way["last"][], stepsBack: number): Measure {
    let sum = NEAR;
    let assignments: Assignments | undefined;
    for (const last of parts) {
      if (last.kind === "assign") assignments = { last, earlier: assignments };
      else sum = both(sum, distances.of(last.condition, true, assignments));
    }
    const start = parts.find((part): part is Guard => part.kind === "guard" && part.location !== undefined);
    const steps = entrances.get(start?.location ?? "") ?? [];
    const isFar = stepsBack === 0 || distances.size > GUIDE.maxTerms / 2;
    if (!start || isFar || steps.length === 0 || steps.length > GUIDE.maxEntrances) return sum;
    const isAway = distances.of(start.condition, true);
    const longer = steps.map((step) => measure([...partsOf(step), ...parts], stepsBack - 1)).reduce(either);
    return (states, at) => (isAway(states, at) ? 1 + longer(states, at) : sum(states, at));
  }
  const distance = measure(partsOf(way), GUIDE.stepsBack);
  return { distance, work: distances.size >> 5 };
}
