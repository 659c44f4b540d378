import { entry } from "../../base/memo";
import type { ProcessType } from "../../ir/model";
import { type FlatSystem, type Observation, type Rule, Unsupported } from "../../system/flat/flat-system";
import { type FlatTerm, slotsRead, type Terms } from "../../system/flat/terms";
import type { Claim } from "../../system/system";

/** A claim, with a location for each combination of values that its own variables take. It starts in location 0. */
export interface Automaton {
  readonly locations: readonly {
    readonly isAccepting: boolean;
    readonly hasEnded: boolean;
    /** By target, the condition on the system's state. */
    readonly edges: ReadonlyMap<number, FlatTerm>;
  }[];
}

const MAX_LOCATIONS = 10_000;

function slotsWritten(rules: readonly Rule[]): number[] {
  return [...new Set(rules.flatMap(({ writes }) => writes.map(({ slot }) => slot)))];
}

/** For the claim of a formula, whose every transition is a guard. One that fails takes the claim to its end. */
export function formulaAutomaton(terms: Terms, claim: ProcessType, guards: readonly Observation[]): Automaton {
  const { locations, start, final } = claim;
  const swapped = (location: number): number => (location === start ? 0 : location === 0 ? start : location);
  return {
    locations: locations.map((_, index) => {
      const { accept, levels } = locations[swapped(index)];
      const edges = new Map<number, FlatTerm>();
      const add = (target: number, condition: FlatTerm): void => {
        if (condition === terms.false) return;
        edges.set(swapped(target), terms.or(edges.get(swapped(target)) ?? terms.false, condition));
      };
      for (const { id, target } of levels.flat()) {
        add(final, guards[id].fails);
        add(target, terms.and(terms.not(guards[id].fails), guards[id].value));
      }
      return { isAccepting: accept, hasEnded: swapped(index) === final, edges };
    }),
  };
}

export function claimAutomaton(system: FlatSystem, { location, isAccepting }: Claim): Automaton {
  const { terms, claim, initial } = system;
  if (!claim?.commands) throw new Unsupported("a loop inside an atomic sequence of the claim");
  const { commands, ended } = claim;
  const own = [...new Set([location.firstSlot, ...slotsWritten(commands)])];
  const used = new Set([
    ...slotsWritten(system.commands),
    ...system.commands.flatMap(({ reads }) => reads),
    ...slotsRead(system.faults.map(({ guard }) => guard)),
  ]);
  if (own.some((slot) => used.has(slot))) throw new Unsupported("a claim that changes the model's variables");
  const valuations: number[][] = [];
  const numbers = new Map<string, number>();
  const numberOf = (values: number[]): number => entry(numbers, values.join(), () => valuations.push(values) - 1);
  numberOf(own.map((slot) => initial[0][slot]));
  const locations: Automaton["locations"][number][] = [];
  for (const values of valuations) {
    if (valuations.length > MAX_LOCATIONS) throw new Unsupported("a claim whose variables take very many values");
    const done = new Map<FlatTerm, FlatTerm>();
    const known = (part: FlatTerm): FlatTerm | undefined =>
      part.kind === "slot" && own.includes(part.slot) ? terms.constant(values[own.indexOf(part.slot)]) : undefined;
    const given = (term: FlatTerm): FlatTerm => terms.rewrite(term, known, done);
    const hasEnded = given(ended) !== terms.false;
    const edges = new Map<number, FlatTerm>();
    const follow = (condition: FlatTerm, writes: Rule["writes"], next: number[]): void => {
      if (condition === terms.false) return;
      if (writes.length === 0) {
        edges.set(numberOf(next), terms.or(edges.get(numberOf(next)) ?? terms.false, condition));
        return;
      }
      const written = given(writes[0].value);
      if (written.high - written.low > 255) throw new Unsupported("a claim that copies wide values from the model");
      for (let value = written.low; value <= written.high; value++) {
        follow(
          terms.and(condition, terms.equals(written, value)),
          writes.slice(1),
          next.with(own.indexOf(writes[0].slot), value),
        );
      }
    };
    for (const { guard, writes } of hasEnded ? [] : commands) follow(given(guard), writes, values);
    locations.push({ isAccepting: !hasEnded && isAccepting(values[0]), hasEnded, edges });
  }
  return { locations };
}
