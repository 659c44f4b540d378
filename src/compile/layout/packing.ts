import { truncate } from "../../ir/expression";
import { admits, type Domain } from "../../ir/intervals";
import type { StateVariable } from "../../system/variable";

/**
 * Where a variable's elements lie. Element i is in word `word + floor(i / perWord)`; no element straddles two words.
 * It holds its value's index in `listed`, or else its value minus `offset`, exclusive-or `flip`. Either way clear
 * bits stand for 0, if the domain has it.
 */
export interface Field {
  readonly variable: StateVariable;
  readonly domain: Domain;
  readonly count: number;
  readonly bits: number;
  readonly perWord: number;
  readonly listed: readonly number[] | undefined;
  readonly offset: number;
  readonly flip: number;
  word: number;
  /** Of element 0. It is 0 if the field takes several words. */
  shift: number;
}

/** Sets of fields that are never in use together, and so may share bits. */
export type Group = readonly (readonly Field[])[];

const WORD_BITS = 32;
/** Up to this size fields go wherever they fit. Wider states keep each process's together, which compresses better. */
const TIGHT_WORDS = 14;

export function bitsFor(valueCount: number): number {
  return valueCount > 2 ** 31 ? WORD_BITS : WORD_BITS - Math.clz32(valueCount - 1);
}

export function lowMask(bits: number): number {
  return bits >= WORD_BITS ? -1 : ~(-1 << bits);
}

export function unplacedField(variable: StateVariable, domain: Domain, count: number): Field {
  const { type, role } = variable;
  const listed = role === "control" ? domain.only : undefined;
  const bits = Math.min(bitsFor(listed?.length ?? domain.high - domain.low + 1), type.bits);
  const perWord = bits === 0 ? count : Math.floor(WORD_BITS / bits);
  const offset = listed || bits === type.bits ? 0 : domain.low;
  const flip = admits(domain, type, 0) ? -offset & lowMask(type.bits) : 0;
  return { variable, domain, count, bits, perWord, listed, offset, flip, word: 0, shift: 0 };
}

/** Undefined if the value is outside the domain. */
export function encoded(
  { variable: { type }, domain, listed, offset, flip }: Field,
  value: number,
): number | undefined {
  if (!admits(domain, type, value)) return undefined;
  return listed ? listed.indexOf(value) : ((value - offset) & lowMask(type.bits)) ^ flip;
}

export function decoded({ variable, listed, offset, flip }: Field, raw: number): number {
  return listed ? listed[raw] : truncate((raw ^ flip) + offset, variable.type);
}

function sizeOf(field: Field): number {
  return field.bits * field.count;
}

/** The bits that a field takes in each of its words. */
export function masksOf(field: Field): [word: number, mask: number][] {
  const masks: [number, number][] = [];
  for (let left = field.bits === 0 ? 0 : field.count; left > 0; left -= field.perWord) {
    masks.push([field.word + masks.length, lowMask(Math.min(left, field.perWord) * field.bits) << field.shift]);
  }
  return masks;
}

export function maskOf({ word, shift, perWord, bits }: Field, element: number): [word: number, mask: number] {
  return [word + Math.floor(element / perWord), lowMask(bits) << (shift + (element % perWord) * bits)];
}

export function wordsOf(field: Field): number[] {
  return masksOf(field).map(([word]) => word);
}

export function readRaw(words: Int32Array, field: Field, element: number, offset = 0): number {
  const { word, shift, perWord, bits } = field;
  return (words[offset + word + Math.floor(element / perWord)] >> (shift + (element % perWord) * bits)) & lowMask(bits);
}

/** The element's bits must be clear. */
export function writeRaw(words: Int32Array, field: Field, element: number, raw: number): void {
  const { word, shift, perWord, bits } = field;
  words[word + Math.floor(element / perWord)] |= (raw & lowMask(bits)) << (shift + (element % perWord) * bits);
}

function place(field: Field, used: number[], firstWord: number): void {
  const size = sizeOf(field);
  if (field.count > field.perWord) {
    field.word = used.length;
    for (const [, mask] of masksOf(field)) used.push(WORD_BITS - Math.clz32(mask));
    return;
  }
  let word = Math.max(firstWord, used.length - 2 * TIGHT_WORDS);
  while (word < used.length && used[word] + size > WORD_BITS) word++;
  field.word = word;
  field.shift = used[word] ?? 0;
  used[word] = field.shift + size;
}

/** Places the fields from word `start` on, first-fit decreasing, and returns the word after the last one used. */
export function pack(groups: readonly Group[], start: number): number {
  const total = (fields: readonly Field[]): number => fields.reduce((sum, field) => sum + sizeOf(field), 0);
  const bits = groups.reduce((sum, alternatives) => sum + Math.max(0, ...alternatives.map(total)), 0);
  const tight = bits <= TIGHT_WORDS * WORD_BITS;
  const alwaysUsed = groups.flatMap((alternatives) => (alternatives.length === 1 ? alternatives[0] : []));
  const ordered = tight ? [[alwaysUsed], ...groups.filter((alternatives) => alternatives.length > 1)] : groups;
  const used = new Array<number>(start).fill(WORD_BITS);
  for (const alternatives of ordered) {
    const firstWord = tight ? start : Math.max(start, used.length - 1);
    const before = [...used];
    for (const fields of alternatives) {
      const usedHere = [...before];
      const largestFirst = fields.filter((field) => sizeOf(field) > 0).sort((a, b) => sizeOf(b) - sizeOf(a));
      for (const field of largestFirst) place(field, usedHere, firstWord);
      for (let word = firstWord; word < usedHere.length; word++) used[word] = Math.max(used[word] ?? 0, usedHere[word]);
    }
  }
  return used.length;
}
