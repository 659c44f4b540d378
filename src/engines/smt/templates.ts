/** The terms about which invariants are guessed. */

import type { FlatState } from "../../system/flat/flat-system";
import { type FlatTerm, partsOf, slotsRead } from "../../system/flat/terms";
import { lazyCases } from "../../system/lazy";
import { atomsOf } from "./atoms";
import type { Algebra } from "./linear";
import { type OpenSystem, readsInput, termsOf } from "./open-system";

/** All slots that data flows between are compared in pairs if they are no more than this; else only neighbours. */
const MAX_COMPARED = 10;

/** A term whose least and greatest values are kept, over the states in which it means something. */
export interface Measure {
  readonly term: FlatTerm;
  readonly where: FlatTerm;
}

export interface Templates {
  /** The slots whose values are not listed. */
  readonly data: readonly FlatTerm[];
  /** The same, and each local as it is at single locations of its process, so that a sum can count it only at some. */
  readonly amounts: readonly FlatTerm[];
  /** That a listed slot has one value, for all but its first. */
  readonly indicators: readonly FlatTerm[];
  readonly measures: readonly Measure[];
  /** The only bounds that are guessed, in rising order. */
  readonly thresholds: readonly number[];
  /** Of an indicator or its negation. */
  isIndicator(term: FlatTerm): boolean;
}

/** The sets of slots that the groups connect. */
export function connected(groups: readonly number[][]): number[][] {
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
  /** The locations at which a local has been seen to hold a value. Elsewhere it is dead, and 0. */
  const placesOf = lazyCases((slot) => {
    const counter = variables[slot].owner?.presence?.counter.firstSlot ?? -1;
    const live = new Set(samples.flatMap((state) => (state[slot] === 0 ? [] : state[counter])));
    return (listed.get(counter) ?? []).flatMap((value) => (live.has(value) ? terms.equals(read(counter), value) : []));
  });
  const isInUse = lazyCases((slot) => {
    const { lengthIn, firstSlot } = variables[slot];
    const length = lengthIn && readers.get(lengthIn.firstSlot);
    if (length) return terms.binary("<", terms.constant(slot - firstSlot), length);
    return placesOf(slot).length > 0 ? terms.any(placesOf(slot)) : terms.true;
  });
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
  // Numbers whose order the model never asks for may wrap, and then have none.
  const asked = new Set(atoms.flatMap(({ operator, left, right }) => (operator === "<" ? [left, right] : [])));
  const ordered = new Set(families.flatMap((family) => (family.some((slot) => asked.has(read(slot))) ? family : [])));
  const relations = pairs.flatMap(([a, b]) => {
    const difference = terms.binary("-", a, b);
    const isModular = a.low === 0 && b.low === 0 && a.high === b.high;
    const distances = isModular
      ? [difference, terms.binary("-", b, a)].map((one) => terms.binary("&", one, terms.constant(a.high)))
      : [difference];
    const orders = ordered.has(a.first) ? [terms.binary("<", a, b), terms.binary("<", b, a)] : [];
    return [...orders, terms.binary("==", a, b), ...distances];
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
    ...partsOf(numeric).flatMap((part) => (part.kind === "binary" && part.operator === "%" ? part.right.high - 1 : [])),
    ...dataSlots.map((slot) => initial[0][slot]),
    ...families.map((family) => family.reduce((sum, slot) => sum + initial[0][slot], 0)),
    commands.reduce((most, { process }) => Math.max(most, process + 1), 0),
  ];
  const thresholds = [0, 1, ...constants].flatMap((value) => [value, value + 1, -value]).map((value) => value | 0);

  const amounts = dataSlots.flatMap((slot) => {
    const parts = placesOf(slot).slice(1);
    return [read(slot), ...parts.map((isThere) => terms.conditional(isThere, read(slot), terms.false))];
  });
  const literals = new Set(indicators.flatMap((indicator) => [indicator, terms.not(indicator)]));
  return {
    data: dataSlots.map(read),
    amounts: amounts.toSorted((a, b) => Number(a.kind !== "slot") - Number(b.kind !== "slot")),
    indicators: [...listed].flatMap(([slot, values]) =>
      values.slice(1).map((value) => terms.equals(read(slot), value)),
    ),
    measures: [...new Set(measures.map((term) => algebra.normal(term)))].flatMap((term) =>
      term.kind === "constant" ? [] : { term, where: terms.all(dataIn(term).map(isInUse)) },
    ),
    thresholds: [...new Set(thresholds)].sort((a, b) => a - b),
    isIndicator: (term) => literals.has(term),
  };
}
