/** The terms about which invariants are guessed. */

import type { FlatState } from "../../system/flat/flat-system";
import { type FlatTerm, partsOf, slotsRead } from "../../system/flat/terms";
import { atomsOf } from "./atoms";
import type { Algebra } from "./linear";
import { type OpenSystem, readsInput, termsOf } from "./open-system";

/** All slots that data flows between are compared in pairs if they are no more than this; else only neighbours. */
const MAX_COMPARED = 10;

export interface Templates {
  /** The slots whose values are not listed. */
  readonly data: readonly FlatTerm[];
  /** The same, and each local as it is at single locations of its process, so that a sum can count it only at some. */
  readonly amounts: readonly FlatTerm[];
  /** That a listed slot has one value, for all but its first. */
  readonly indicators: readonly FlatTerm[];
  /** Terms whose least and greatest values are kept. */
  readonly measures: readonly FlatTerm[];
  /** The only bounds that are guessed, in rising order. */
  readonly thresholds: readonly number[];
  /** Of an indicator or its negation. */
  isIndicator(term: FlatTerm): boolean;
}

/** The sets of slots that the groups connect. */
function connected(groups: readonly number[][]): number[][] {
  const sets = new Map<number, number[]>();
  for (const group of groups) {
    const union = [...new Set(group.flatMap((slot) => sets.get(slot) ?? slot))];
    for (const slot of union) sets.set(slot, union);
  }
  return [...new Set(sets.values())];
}

export function templatesOf(
  system: OpenSystem,
  algebra: Algebra,
  goals: readonly FlatTerm[],
  samples: readonly FlatState[],
): Templates {
  const { terms, listed, readers, variables, commands, initial } = system;
  const read = (slot: number): FlatTerm => readers.get(slot) as FlatTerm;
  const isData = (slot: number): boolean => readers.has(slot) && !listed.has(slot);
  const dataIn = (term: FlatTerm): number[] => slotsRead([term]).filter(isData);
  const dataSlots = system.slots.filter(isData).reverse();
  const atoms = atomsOf(
    algebra,
    [...commands.flatMap(termsOf), ...goals].map((term) => algebra.normal(term)),
  );
  const ownAtoms = atoms.filter((atom) => dataIn(atom).length > 0 && !readsInput(system, atom));
  const writes = commands.flatMap((command) => command.writes).filter(({ slot }) => isData(slot));

  const groups = [...ownAtoms.map(dataIn), ...writes.map(({ slot, value }) => [slot, ...dataIn(value)])];
  const families = connected(groups);
  const compared = [...families, ...groups].filter(({ length }) => length <= MAX_COMPARED);
  const pairs = compared.flatMap((group) =>
    group.flatMap((a) => group.flatMap((b) => (a < b ? [[read(a), read(b)]] : []))),
  );
  const relations = pairs.flatMap(([a, b]) => {
    const difference = terms.binary("-", a, b);
    const isModular = a.low === 0 && b.low === 0 && a.high === b.high;
    const distances = isModular
      ? [difference, terms.binary("-", b, a)].map((one) => terms.binary("&", one, terms.constant(a.high)))
      : [difference];
    return [terms.binary("<", a, b), terms.binary("<", b, a), terms.binary("==", a, b), ...distances];
  });
  const sides = ownAtoms.flatMap(({ operator, left, right }) => (operator === "<" ? [left, right] : []));

  const indicators = [...listed].flatMap(([slot, values]) => values.map((value) => terms.equals(read(slot), value)));
  const measures = [...indicators, ...dataSlots.map(read), ...ownAtoms, ...sides, ...relations];

  const numeric = [
    ...atoms.filter((atom) => dataIn(atom).length > 0 || readsInput(system, atom)),
    ...writes.map(({ value }) => value),
  ];
  const constants = [
    ...partsOf(numeric).flatMap((part) => (part.kind === "constant" ? Math.abs(part.value) : [])),
    ...dataSlots.map((slot) => initial[0][slot]),
    ...families.map((family) => family.reduce((sum, slot) => sum + initial[0][slot], 0)),
    commands.reduce((most, { process }) => Math.max(most, process + 1), 0),
  ];
  const thresholds = [0, 1, ...constants]
    .flatMap((value) => [value - 1, value, value + 1, -value])
    .map((value) => value | 0);

  const amounts = dataSlots.flatMap((slot) => {
    const counter = variables[slot].owner?.presence?.counter.firstSlot ?? -1;
    if (!listed.has(counter)) return read(slot);
    const live = new Set(samples.flatMap((state) => (state[slot] === 0 ? [] : state[counter])));
    const parts = [...live]
      .slice(1)
      .map((value) => terms.conditional(terms.equals(read(counter), value), read(slot), terms.false));
    return [read(slot), ...parts];
  });
  const literals = new Set(indicators.flatMap((indicator) => [indicator, terms.not(indicator)]));
  return {
    data: dataSlots.map(read),
    amounts: amounts.toSorted((a, b) => Number(a.kind !== "slot") - Number(b.kind !== "slot")),
    indicators: [...listed].flatMap(([slot, values]) =>
      values.slice(1).map((value) => terms.equals(read(slot), value)),
    ),
    measures: [...new Set(measures.map((term) => algebra.normal(term)))].filter(({ kind }) => kind !== "constant"),
    thresholds: [...new Set(thresholds)].sort((a, b) => a - b),
    isIndicator: (term) => literals.has(term),
  };
}
