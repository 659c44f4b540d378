import { type ScalarType, truncate } from "../../ir/expression";
import { domainValues, mayBe, type Values } from "../../ir/intervals";
import { type Field, lowMask, masksOf, wordsOf } from "../layout/packing";
import type { Context } from "./context";
import type { Element } from "./footprints";
import { type Block, type Program, runsOf } from "./program";

export function isLiteral(code: string): boolean {
  return /^(\d+|\(-\d+\))$/.test(code);
}

export function literal(value: number): string {
  return value < 0 ? `(${value})` : `${value}`;
}

export function literalValue(code: string): number {
  return Number(code.replace(/[()]/g, ""));
}

export function truncated(code: string, { bits, signed }: ScalarType): string {
  if (bits === 32) return `(${code} | 0)`;
  return signed ? `(${code} << ${32 - bits} >> ${32 - bits})` : `(${code} & ${lowMask(bits)})`;
}

/** Code for an element's word and shift. Dynamic code is evaluated in `word` if it is there, and then `again`. */
function locate(field: Field, element: Element, again: Element): { word: string; shift: string } {
  const { word, shift, bits, perWord } = field;
  if (typeof element === "number") {
    return { word: `${word + Math.floor(element / perWord)}`, shift: `${shift + (element % perWord) * bits}` };
  }
  if (field.cell.count <= perWord) return { word: `${word}`, shift: `(${element} * ${bits} + ${shift})` };
  if (perWord === 1) return { word: `${word} + ${element}`, shift: "0" };
  return { word: `${word} + (${element} / ${perWord} | 0)`, shift: `(${again} % ${perWord} * ${bits})` };
}

export function rawCode(program: Program, field: Field, element: Element = 0): string {
  if (field.bits === 0 || field.cell.count === 0) return typeof element === "number" ? "0" : `(${element}, 0)`;
  program.footprints?.touch(field, element);
  const { word, shift } = locate(field, typeof element === "number" ? element : `(t = ${element})`, "t");
  // An array of one element has only one place, but its index can still be out of bounds.
  if (field.bits === 32) return isLiteral(shift) ? `S[${word}]` : `(${element}, S[${word}])`;
  return `(S[${word}]${shift === "0" ? "" : ` >> ${shift}`} & ${lowMask(field.bits)})`;
}

export function readCode(program: Program, field: Field, element: Element = 0): string {
  const { cell, offset, bits } = field;
  const raw = rawCode(program, field, element);
  if (raw === "0") return literal(truncate(offset, cell.type));
  if (bits === 32 && offset === 0) return raw;
  const sum = offset === 0 ? raw : `(${raw} + ${literal(offset)})`;
  const largest = offset + cell.domain.high - cell.domain.low;
  const wraps = truncate(offset, cell.type) !== offset || truncate(largest, cell.type) !== largest;
  return wraps || bits === 32 ? truncated(sum, cell.type) : sum;
}

/** `element` and `raw` must be names or numbers. Nothing is saved for undoing. */
export function setRawCode(program: Program, field: Field, element: Element, raw: string): string {
  if (field.bits === 0) return "";
  program.footprints?.touch(field, element);
  const { word, shift } = locate(field, element, element);
  if (field.bits === 32) return `S[${word}] = ${raw};`;
  const mask = lowMask(field.bits);
  if (!isLiteral(shift)) return `S[${word}] = S[${word}] & ~(${mask} << ${shift}) | ${raw} << ${shift};`;
  const bits = isLiteral(raw) ? literalValue(raw) << Number(shift) : `${raw} << ${shift}`;
  return `S[${word}] = S[${word}] & ${~(mask << Number(shift))}${bits === 0 ? "" : ` | ${bits}`};`;
}

function fitsDomain({ cell, offset }: Field, values: Values): boolean {
  const { low, high, only } = cell.domain;
  if (only) return (values.only ?? (values.min === values.max ? [values.min] : [-1])).every((v) => only.includes(v));
  const allowed = domainValues(cell);
  const contiguous = allowed.max - allowed.min === high - low && allowed.min === offset;
  return contiguous && mayBe(allowed, values.min) && mayBe(allowed, values.max);
}

/** The bits that stand for a value, after code that checks the shape's guess. */
export function encode(context: Context, block: Block, field: Field, code: string, values?: Values): string {
  const { cell, offset } = field;
  const { low, high, only } = cell.domain;
  const number = context.cells.of(cell);
  const value = isLiteral(code) ? code : block.bind(code);
  if (context.options.profile) block.add(`observe(${number}, ${value});`);
  const mask = lowMask(cell.type.bits);
  const miss = `missValue(${number}, ${value});`;
  if (isLiteral(value)) {
    const stored = truncate(literalValue(value), cell.type);
    const raw = (stored - offset) & mask;
    if (raw >>> 0 > high - low || only?.includes(stored) === false) block.add(miss);
    return literal(raw & lowMask(field.bits));
  }
  const shifted = offset === 0 ? value : `(${value} - ${literal(offset)})`;
  if (values && field.bits < 32 && fitsDomain(field, values)) return block.bind(shifted);
  const raw = block.bind(`${shifted} & ${mask}`);
  if (only) block.add(`if (${only.map((allowed) => `${raw} !== ${allowed - offset}`).join(" && ")}) ${miss}`);
  else if (high - low + 1 < 2 ** cell.type.bits) block.add(`if (${raw} >>> 0 > ${high - low}) ${miss}`);
  return raw;
}

export function setRaw(block: Block, field: Field, element: Element, raw: string): void {
  if (field.bits === 0) return;
  const bound = typeof element === "number" ? element : block.bind(element);
  const { word } = locate(field, bound, bound);
  if (isLiteral(word)) block.save([Number(word)]);
  else if (field.cell.count > 8 * field.perWord || !wordsOf(field).every((other) => block.has(other)))
    block.saveWordAt(block.bind(word));
  block.add(setRawCode(block.program, field, bound, raw));
}

export function write(
  context: Context,
  block: Block,
  field: Field,
  element: Element,
  code: string,
  values?: Values,
): void {
  setRaw(block, field, element, encode(context, block, field, code, values));
}

/** Sets the elements from `first` on to one value. */
export function fill(context: Context, block: Block, field: Field, first: number, code: string): void {
  const raw = encode(context, block, field, code);
  if (first === field.cell.count - 1) {
    setRaw(block, field, first, raw);
  } else if (raw === "0" && first === 0) {
    clear(block, [field]);
  } else if (field.bits > 0) {
    block.save(wordsOf(field));
    block.add(`for (let i = ${first}; i < ${field.cell.count}; i++) ${setRawCode(block.program, field, "i", raw)}`);
  }
}

export function clear(block: Block, fields: readonly Field[]): void {
  const masks = new Map<number, number>();
  for (const [word, mask] of fields.flatMap(masksOf)) masks.set(word, (masks.get(word) ?? 0) | mask);
  for (const field of fields) block.program.footprints?.touch(field);
  block.save(masks.keys());
  for (const [word, mask] of masks) if (mask !== -1) block.add(`S[${word}] &= ${~mask};`);
  for (const [from, to] of runsOf([...masks.keys()].filter((word) => masks.get(word) === -1))) {
    block.add(to === from + 1 ? `S[${from}] = 0;` : `for (let i = ${from}; i < ${to}; i++) S[i] = 0;`);
  }
}
