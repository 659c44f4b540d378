import { entry } from "../../base/memo";
import type { Survey } from "../../system/census";
import { slotTerm } from "../../system/flat/evaluator";
import type { Supervisor } from "../engine";
import { type Diagram, EMPTY, HEADER } from "./diagrams/forest";
import { Region } from "./diagrams/region";
import { levelsOf } from "./diagrams/tuples";
import type { Exploration } from "./exploration";
import { Meter } from "./meter";
import { explore } from "./reachability";
import { divergentStates } from "./structure";
import type { Subject } from "./subject";

function surveyOf(exploration: Exploration): Survey {
  const { space, moves, reached } = exploration;
  const { forest, system } = space;
  const { terms, marks } = system;
  const stored = exploration.stored();
  const inner = forest.difference(reached, stored);
  const levels = levelsOf(forest, stored);
  const bySlot = new Map(space.order.map((slot, level) => [slot, levels[level] ?? []]));
  const known = new Map<number, number[]>();
  const valuesAt = (slot: number): number[] =>
    entry(known, slot, () => {
      const values = new Set(bySlot.has(slot) ? [] : system.initial.map((state) => state[slot] ?? 0));
      for (const node of bySlot.get(slot) ?? []) {
        for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) values.add(forest.nodes[at]);
      }
      return [...values];
    });
  const region = new Region(forest);
  const marking = (event: number): Diagram => {
    region.tidy([]);
    return (marks.get(event) ?? []).reduce((set, { guard }) => forest.union(set, space.where(guard, reached)), EMPTY);
  };
  return {
    valuesOf(variable, element) {
      const slot = variable.firstSlot + element;
      const { presence } = variable.owner ?? {};
      if (!presence) return valuesAt(slot);
      // A process's variables are 0 while it does not exist.
      const codes = valuesAt(presence.counter.firstSlot);
      const own = codes.filter(presence.holds);
      if (own.length === codes.length || own.length === 0) return own.length === 0 ? [] : valuesAt(slot);
      const counter = slotTerm(terms, presence.counter, presence.counter.firstSlot);
      const zero = bySlot.has(slot) ? space.where(terms.not(slotTerm(terms, variable, slot)), stored) : stored;
      const isZero = space.where(terms.any(own.map((code) => terms.equals(counter, code))), zero) !== EMPTY;
      return valuesAt(slot).filter((value) => value !== 0 || isZero);
    },
    statesMarking(event) {
      const set = marking(event);
      const within = space.closure("backward", moves.relation, forest.intersection(set, inner), inner);
      const starts = forest.union(
        forest.intersection(set, stored),
        space.step("backward", moves.relation, within, stored),
      );
      return Math.min(Number(space.count(starts)), Number.MAX_VALUE);
    },
    hasHappened: (event) => marking(event) !== EMPTY,
  };
}

export function takeCensus(subject: Subject, check: string, supervisor: Supervisor): void {
  const meter = new Meter(supervisor, [check]);
  const exploration = explore(subject.system, meter, () => supervisor.isWanted(check));
  if (!exploration.isComplete) return;
  const { space } = exploration;
  meter.count(exploration.storedCount() + space.count(divergentStates(exploration)), true);
  const census = subject.census?.(surveyOf(exploration));
  supervisor.report({ results: [{ ...meter.result(check, { kind: "holds" }), census }], warnings: [] });
}
