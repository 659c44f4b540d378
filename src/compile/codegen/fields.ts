import { type IntegerType, truncate } from "../../ir/expression";
import { admits, domainValues, type Values } from "../../ir/intervals";
import { decoded, encoded, type Field, lowMask, masksOf, wordsOf } from "../layout/packing";
import { type Block, type Program, runsOf } from "./program";

/** A number that is known while printing, or else code. */
export type Operand = number | string;

/** Up to this many words, moving a field's elements down is unrolled into word shifts. */
const MAX_SHIFTED_WORDS = 16;

export function code(operand: Operand): string {
  return typeof operand === "number" && operand < 0 ? `(${operand})` : `${operand}`;
}

function truncated(value: string, { bits, signed }: IntegerType): string {
  if (bits === 32) return `(${value} | 0)`;
  return signed ? `(${value} << ${32 - bits} >> ${32 - bits})` : `(${value} & ${lowMask(bits)})`;
}

/** An element's word and shift. Code is evaluated in `word` if it is there, and otherwise in `shift`; then `again`. */
function locate(field: Field, element: Operand, again: Operand): { word: Operand; shift: Operand } {
  const { word, shift, bits, perWord } = field;
  if (typeof element === "number")
    return { word: word + Math.floor(element / perWord), shift: shift + (element % perWord) * bits };
  if (perWord === 1) return { word: `${word} + ${element}`, shift };
  if (field.count <= perWord) return { word, shift: `(${element} * ${bits} + ${shift})` };
  return { word: `${word} + (${element} / ${perWord} | 0)`, shift: `(${again} % ${perWord} * ${bits})` };
}

/** `array` is code that takes a word's number and a closing bracket. */
export function rawCode(field: Field, element: Operand = 0, array = "S["): string {
  if (field.bits === 0 || field.count === 0) return typeof element === "number" ? "0" : `(${element}, 0)`;
  const { word, shift } = locate(field, typeof element === "number" ? element : `(t = ${element})`, "t");
  if (field.bits === 32) return `${array}${word}]`;
  return `(${array}${word}]${shift === 0 ? "" : ` >> ${shift}`} & ${lowMask(field.bits)})`;
}

export function readCode(program: Program, field: Field, element: Operand = 0): string {
  const { variable, domain, offset, flip, bits, listed } = field;
  const raw = rawCode(field, element);
  if (bits === 0) return typeof element === "number" ? code(decoded(field, 0)) : `(${element}, ${decoded(field, 0)})`;
  if (listed) return `${program.table(listed)}[${raw}]`;
  const { type } = variable;
  if (bits === type.bits) return type.signed && bits < 32 ? truncated(raw, type) : raw;
  const sum = offset === 0 ? raw : `(${flip === 0 ? raw : `(${raw} ^ ${flip})`} + ${code(offset)})`;
  return truncate(domain.low, type) === domain.low && truncate(domain.high, type) === domain.high
    ? sum
    : truncated(sum, type);
}

/** `element` and `raw` must be names or numbers. Nothing is saved for undoing. */
export function setRawCode(field: Field, element: Operand, raw: Operand): string {
  if (field.bits === 0) return "";
  const { word, shift } = locate(field, element, element);
  if (field.bits === 32) return `S[${word}] = ${raw};`;
  const mask = lowMask(field.bits);
  if (typeof shift === "string") return `S[${word}] = S[${word}] & ~(${mask} << ${shift}) | ${raw} << ${shift};`;
  const bits = typeof raw === "number" ? raw << shift : `${raw} << ${shift}`;
  return `S[${word}] = S[${word}] & ${~(mask << shift)}${bits === 0 ? "" : ` | ${bits}`};`;
}

/** Whether each of the values is stored as it is, and within the bounds. */
function fits({ variable: { type }, domain }: Field, { min, max, only }: Values): boolean {
  if (domain.only) return only?.every((value) => domain.only?.includes(value)) ?? false;
  const allowed = domainValues({ domain, type });
  return allowed.max - allowed.min === domain.high - domain.low && allowed.min <= min && max <= allowed.max;
}

/** The bits that stand for a value, after code that checks it against the bounds. */
export function encode(block: Block, field: Field, operand: Operand, values: Values): Operand {
  const { variable, domain, offset, flip, bits, listed } = field;
  const { type } = variable;
  const value = block.bind(operand);
  const miss = `missValue(${variable.id}, ${value});`;
  if (typeof value === "number") {
    if (!admits(domain, type, value)) block.add(miss);
    return encoded(field, value) ?? 0;
  }
  if (listed) {
    const index = block.bind(`${block.program.table(listed)}.indexOf(${value})`);
    block.add(`if (${index} < 0) ${miss}`);
    return index;
  }
  const mask = lowMask(type.bits);
  const above = (base: number): string => `(${base === 0 ? value : `${value} - ${code(base)}`} & ${mask})`;
  const isSure = fits(field, values);
  if (isSure && offset === 0 && (values.min >= 0 || bits === 32)) return value;
  const raw = block.bind(above(offset));
  if (!isSure && domain.only)
    block.add(`if (${domain.only.map((one) => `${raw} !== ${one - offset}`).join(" && ")}) ${miss}`);
  else if (!isSure && domain.high - domain.low + 1 < 2 ** type.bits) {
    block.add(`if (${domain.low === offset ? raw : above(domain.low)} >>> 0 > ${domain.high - domain.low}) ${miss}`);
  }
  return flip === 0 ? raw : block.bind(`${raw} ^ ${flip}`);
}

/** `element` must be a name or a number. */
export function setRaw(block: Block, field: Field, element: Operand, raw: Operand): void {
  if (field.bits === 0) return;
  const { word } = locate(field, element, element);
  if (typeof word === "number") block.save([word]);
  else if (field.count > 8 * field.perWord || !wordsOf(field).every((other) => block.has(other)))
    block.saveWordAt(`${block.bind(word)}`);
  block.add(setRawCode(field, element, raw));
}

/** Sets the elements from `first` on. */
export function fill(block: Block, field: Field, first: number, raw: Operand): void {
  if (first === field.count - 1) {
    setRaw(block, field, first, raw);
  } else if (raw === 0 && first === 0) {
    clear(block, [field]);
  } else if (field.bits > 0) {
    block.save(wordsOf(field));
    block.add(`for (let i = ${first}; i < ${field.count}; i++) ${setRawCode(field, "i", raw)}`);
  }
}

export function clear(block: Block, fields: readonly Field[]): void {
  const masks = new Map<number, number>();
  for (const [word, mask] of fields.flatMap(masksOf)) masks.set(word, (masks.get(word) ?? 0) | mask);
  block.save(masks.keys());
  for (const [word, mask] of masks) if (mask !== -1) block.add(`S[${word}] &= ${~mask};`);
  for (const [from, to] of runsOf([...masks.keys()].filter((word) => masks.get(word) === -1))) {
    block.add(to === from + 1 ? `S[${from}] = 0;` : `for (let i = ${from}; i < ${to}; i++) S[i] = 0;`);
  }
}

function copyCode(field: Field, from: string): string {
  return `{ const raw = ${rawCode(field, from)}; ${setRawCode(field, "i", "raw")} }`;
}

/** Moves the elements from `index` up to `length` one place up. */
export function shiftUp(block: Block, field: Field, index: Operand, length: string): void {
  if (field.bits * field.count === 0) return;
  block.save(wordsOf(field));
  block.add(`for (let i = ${length}; i > ${index}; i--) ${copyCode(field, "(i - 1)")}`);
}

/** Moves the elements after `index` one place down. Those from `length` on are clear, and so will the last be. */
export function shiftDown(block: Block, field: Field, index: Operand, length: string): void {
  const { bits, perWord, count } = field;
  if (bits * count === 0) return;
  const masks = masksOf(field);
  block.save(wordsOf(field));
  if (index !== 0 || masks.length > MAX_SHIFTED_WORDS) {
    block.add(
      `{ let i = ${index};\nfor (; i + 1 < ${length}; i++) ${copyCode(field, "(i + 1)")}\n${setRawCode(field, "i", 0)} }`,
    );
    return;
  }
  for (const [at, [word, mask]] of masks.entries()) {
    const rest = bits === 32 ? "0" : `(S[${word}] & ${mask}) >>> ${bits} & ${mask}`;
    const carried = at + 1 < masks.length ? ` | (S[${word + 1}] & ${lowMask(bits)}) << ${(perWord - 1) * bits}` : "";
    block.add(`S[${word}] = S[${word}] & ${~mask} | ${rest}${carried};`);
  }
}
