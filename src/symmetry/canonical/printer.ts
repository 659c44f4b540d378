import { entry } from "../../base/memo";
import type { Layout } from "../../compile/layout/layout";
import { decoded, encoded, type Field, lowMask, maskOf } from "../../compile/layout/packing";
import type { VariableTable } from "../../system/variable";
import { type Action, type Box, type Cell, type Family, type Region, relative } from "../action";
import { orderingCode } from "./ordering";

/** Where a slot lies in a stored state. */
interface Bits {
  readonly field: Field;
  readonly word: number;
  readonly shift: number;
  readonly width: number;
}

/** The cells that the permutations within the classes take to one another. */
interface Orbit {
  readonly family: Family;
  /** Each with the positions of those of its agents that are in a class. */
  readonly cells: (Bits & { readonly cell: Cell; readonly at: readonly number[] })[];
}

/** V8 optimises no function that is much longer. */
const LINES_PER_FUNCTION = 200;
/** A name is kept as its row times this, plus its agent's position. */
const ROW = 256;

function shifted(code: string, by: number): string {
  if (by === 0) return code;
  return by > 0 ? `${code} << ${by}` : `${code} >>> ${-by}`;
}

/**
 * Prints code that replaces a stored state by a representative of its class. `read` takes the state apart, `order`
 * chooses a permutation, and `write` applies it. Only the last must be right; the choice decides how much is saved.
 *
 * The agents of the classes have the positions from 0 on. `Q` gives the old position for each new one, and `P` the new
 * for each old. An agent's plain values are packed into words of `K`; names, and values of several agents, are in `X`.
 */
export class CanonicalPrinter {
  private readonly agents: readonly number[];
  private readonly tables = new Map<string, string>();
  private readonly reads: string[] = [];
  /** By position: the parts of each of its words in `K`. */
  private readonly keys: string[][][];
  /** By class: the bits used in its last word of `K`. */
  private readonly keyBits = new Map<number, number>();
  private readonly writes = new Map<number, { mask: number; parts: string[] }>();
  private extras = 0;
  private maxEdges = 0;
  private labels = 0;

  constructor(
    private readonly layout: Layout,
    private readonly variables: VariableTable,
    private readonly action: Action,
    private readonly classes: readonly (readonly number[])[],
  ) {
    this.agents = classes.flat();
    this.keys = this.agents.map(() => []);
  }

  /** Defines `canonicalise`, which tells whether it changed the state, and `permute`, which applies `Q`. */
  print({ boxes, escapes }: Region): string {
    const { agents, keys } = this;
    const count = agents.length;
    for (const orbit of this.orbits()) this.add(orbit);
    const packing = keys.map((words, at) => {
      const stores = words.map(
        (parts, index) =>
          `K[${index * count + at}] = t = ${parts.join(" | ")};\nh = ${index === 0 ? "t" : "mix(h) + t | 0"};`,
      );
      return `h = 0;\n${stores.join("\n")}\nH[${at}] = h;`;
    });
    const stores = [...this.writes].map(
      ([word, { mask, parts }]) => `A[at + ${word}] = w${word} & ${~mask} | ${parts.join(" | ")};`,
    );
    const checks = [...escapes].flatMap(([slot, values]) =>
      values.map(
        (value) =>
          `if (${this.isAmong(slot, [value])}) runtime.missValue(${this.variables.owners[slot].id}, ${value});`,
      ),
    );
    const first = this.classes.flatMap((members) => members.map(() => agents.indexOf(members[0])));
    const functions = [
      this.define("read", ["edges = 0;", ...packing, ...this.reads]),
      this.define("store", stores),
      this.define("isInRegion", [`${checks.join("\n")}\nreturn ${boxes.map((box) => this.isIn(box)).join(" ||\n")};`]),
    ];
    const sizes = {
      H: count,
      P: count,
      Q: count,
      K: count * Math.max(...keys.map(({ length }) => length)),
      X: this.extras,
    };
    const edges = { FROM: this.maxEdges, TO: this.maxEdges, LABEL: this.maxEdges };
    return `const { words } = runtime, imul = Math.imul, FIRST = ${this.table(first, true)};
${Object.entries({ ...sizes, ...edges })
  .map(([name, size]) => `const ${name} = words(${size});`)
  .join("\n")}
${[...this.tables].map(([code, name]) => `const ${name} = ${code};`).join("\n")}
var edges = 0;
function table(values) { const table = words(values.length); table.set(values); return table; }
function mix(x) { x = imul(x ^ x >>> 15, 0x2c1b3c6d); x = imul(x ^ x >>> 12, 0x297a2d39); return x ^ x >>> 15; }
function link(from, to, label) { FROM[edges] = from; TO[edges] = to; LABEL[edges++] = label; }
function renamed(x, names) { return x < 0 ? names[(~x & ${-ROW}) + P[~x & ${ROW - 1}]] : x; }
${functions.join("\n")}
${orderingCode(count, this.maxEdges > 0)}
function write(A, at) {
for (let to = 0; to < ${count}; to++) P[Q[to]] = to;
store(A, at);
}
function permute(A, at) { read(A, at); write(A, at); }
function canonicalise(A, at) {
if (!isInRegion(A, at)) return false;
read(A, at);
order();
if (${agents.map((_, at) => `Q[${at}] === ${at}`).join(" && ")}) return false;
write(A, at);
return true;
}`;
  }

  /** A function of the state at `A[at]`, whose lines may use its words and the entries of `Q` by short names. */
  private define(name: string, lines: readonly string[]): string {
    const parts: string[][] = [[]];
    for (let index = 0, size = 0; index < lines.length; index++) {
      size += lines[index].split(/ \| |\n/).length;
      if (size > LINES_PER_FUNCTION && index > 0) [size] = [0, parts.push([])];
      parts[parts.length - 1].push(lines[index]);
    }
    const print = (own: string, body: string): string => {
      const loads = [...new Set(body.match(/\b[wq]\d+\b/g))].map(
        (short) => `const ${short} = ${short[0] === "w" ? "A[at + " : "Q["}${short.slice(1)}];`,
      );
      return `function ${own}(A, at) {\nlet t = 0, x = 0, h = 0;\n${loads.join("\n")}\n${body}\n}`;
    };
    if (parts.length === 1) return print(name, parts[0].join("\n"));
    const calls = parts.map((_, index) => `${name}${index}(A, at);`).join("\n");
    return [...parts.map((part, index) => print(`${name}${index}`, part.join("\n"))), print(name, calls)].join("\n");
  }

  private table(values: readonly number[], isInline = false): string {
    const code = `table([${values}])`;
    return isInline ? code : entry(this.tables, code, () => `T${this.tables.size}`);
  }

  /** Undefined if the bounds leave no room for the slot, which is then 0. */
  private bitsOf(slot: number): Bits | undefined {
    const variable = this.variables.owners[slot];
    const [field, element] = [this.layout.fields.get(variable), slot - variable.firstSlot];
    if (!field || element >= field.count) return undefined;
    const [word, mask] = maskOf(field, element);
    return { field, word, shift: 31 - Math.clz32(mask & -mask), width: field.bits };
  }

  private raw({ word, shift, width }: Bits): string {
    return width === 0 ? "0" : `(${shifted(`w${word}`, -shift)} & ${lowMask(width)})`;
  }

  /** The value of each pattern of a narrow field's bits; undefined if it stands for none. */
  private valuesOf({ field }: Bits): (number | undefined)[] {
    return Array.from({ length: 2 ** field.bits }, (_, raw) => decoded(field, raw));
  }

  /** A condition on the value of a narrow slot. */
  private satisfies(slot: number, test: (value: number) => boolean): string {
    const bits = this.bitsOf(slot);
    if (!bits) return `${test(0)}`;
    const passes = this.valuesOf(bits).map((value) => value !== undefined && test(value));
    if (!passes.includes(true)) return "false";
    if (this.valuesOf(bits).every((value) => value === undefined || test(value))) return "true";
    if (passes.length > 32) return `${this.table(passes.map(Number))}[${this.raw(bits)}] !== 0`;
    return `(${passes.reduce((mask, one, raw) => mask | (Number(one) << raw), 0)} >> ${this.raw(bits)} & 1) !== 0`;
  }

  private isAmong(slot: number, values: readonly number[]): string {
    const bits = this.bitsOf(slot);
    if (!bits || values.length !== 1) return this.satisfies(slot, (value) => values.includes(value));
    const raw = encoded(bits.field, values[0]);
    if (raw === undefined || bits.width === 0) return `${raw !== undefined}`;
    return `${this.raw(bits)} === ${raw}`;
  }

  private isIn(box: Box): string {
    const tests = [...box].map(([slot, values]) => this.isAmong(slot, values)).filter((test) => test !== "true");
    return tests.includes("false") ? "false" : tests.join(" && ") || "true";
  }

  private orbits(): Orbit[] {
    const orbits = new Map<Family, Map<string, Orbit>>();
    for (const cell of this.action.cells) {
      const bits = this.bitsOf(cell.slot);
      if (!bits) continue;
      const { family, agents } = cell;
      const at = [...new Set(agents)].map((agent) => this.agents.indexOf(agent)).filter((position) => position >= 0);
      const shape = agents.map((agent) => {
        const home = this.classes.findIndex((members) => members.includes(agent));
        return home < 0 ? agent : `${home}:${agents.indexOf(agent)}`;
      });
      const byShape = entry(orbits, family, () => new Map<string, Orbit>());
      entry(byShape, shape.join(), () => ({ family, cells: [] })).cells.push({ ...bits, cell, at });
    }
    return [...orbits.values()].flatMap((byShape) => [...byShape.values()]);
  }

  private add(orbit: Orbit): void {
    const { cells, family } = orbit;
    if (cells.every(({ width }) => width === 0)) return;
    const hasNames = family.namings.some((naming) => this.agents.some((agent) => naming.has(agent)));
    if (cells[0].field.listed && cells[0].at.length === 1) this.addLocations(orbit);
    else if (cells.some(({ field }) => encodingOf(field) !== encodingOf(cells[0].field)))
      throw new Error("slots that are permuted are stored in different ways");
    else if (cells[0].at.length === 1 && !hasNames) this.addPlain(orbit, cells[0].width);
    else if (cells[0].at.length > 0 || hasNames) this.addRelation(orbit, hasNames);
  }

  private put({ word, shift, width }: Bits, code: string): void {
    if (width === 0) return;
    const write = entry(this.writes, word, () => ({ mask: 0, parts: [] }));
    write.mask |= lowMask(width) << shift;
    write.parts.push(code);
  }

  /** @param recoding For cells that each number their values in their own way: to a common numbering, and back. */
  private addPlain({ cells }: Orbit, width: number, recoding?: readonly [string, string][]): void {
    const { keys, keyBits, agents, classes } = this;
    const home = classes.findIndex((members) => members.includes(agents[cells[0].at[0]]));
    const used = keyBits.get(home) ?? 32;
    const offset = used + width > 32 ? 0 : used;
    keyBits.set(home, offset + width);
    for (const [index, cell] of cells.entries()) {
      const [[at], { word, shift }] = [cell.at, cell];
      if (offset === 0) keys[at].push([]);
      const key = `K[${(keys[at].length - 1) * agents.length} + q${at}]`;
      const parts = keys[at][keys[at].length - 1];
      if (recoding) {
        parts.push(`${recoding[index][0]}[${this.raw(cell)}] << ${offset}`);
        this.put(cell, `${recoding[index][1]}[${key} >>> ${offset} & ${lowMask(width)}] << ${shift}`);
      } else {
        parts.push(`${shifted(`w${word}`, offset - shift)} & ${lowMask(width) << offset}`);
        this.put(cell, `${shifted(key, shift - offset)} & ${lowMask(width) << shift}`);
      }
    }
  }

  private addLocations(orbit: Orbit): void {
    const lists = orbit.cells.map(({ cell, field }) => (field.listed ?? []).map((value) => relative(cell, value)));
    if (new Set(lists.map(String)).size === 1) {
      this.addPlain(orbit, orbit.cells[0].width);
      return;
    }
    // The region has only what they have in common.
    const common = lists[0].filter((value) => lists.every((list) => list.includes(value)));
    const indices = (values: readonly number[], list: readonly number[]): string =>
      this.table(values.map((value) => Math.max(0, list.indexOf(value))));
    const recoding = lists.map((list): [string, string] => [indices(list, common), indices(common, list)]);
    this.addPlain(orbit, Math.max(1, 32 - Math.clz32(common.length - 1)), recoding);
  }

  private addRelation({ cells, family }: Orbit, hasNames: boolean): void {
    const count = this.agents.length;
    const start = this.extras;
    const indexOf = (positions: readonly (number | string)[]): string =>
      [start, ...positions.map((position, index) => `${position} * ${count ** index}`)].join(" + ");
    this.extras += count ** cells[0].at.length;
    // Any odd number with bits all over it spreads the labels.
    const label = Math.imul(++this.labels, 0x9e3779b1);
    const { kept, names } = this.nameTables(cells[0], hasNames ? family : { namings: [] });
    for (const cell of cells) {
      const { at, shift } = cell;
      const { guard } = cell.cell;
      const isUsed = guard
        ? this.satisfies(guard.slot, (value) => family.isUsed?.(relative(guard, value)) ?? false)
        : "true";
      const value =
        hasNames && isUsed !== "false" ? `${isUsed} ? ${kept}[${this.raw(cell)}] : ${this.raw(cell)}` : this.raw(cell);
      this.reads.push(`X[${indexOf(at)}] = x = ${value};\n${this.colouring(at, hasNames, label)}`);
      const old = `X[${indexOf(at.map((position) => `q${position}`))}]`;
      this.put(cell, `${hasNames ? `renamed(${old}, ${names})` : old} << ${shift}`);
      if (at.length > 1 || (at.length === 1 && hasNames)) this.maxEdges++;
    }
  }

  /** From a field's bits to what `X` keeps, and from a row and a position to the bits of their name. */
  private nameTables(bits: Bits, { namings }: Family): { kept: string; names: string } {
    if (namings.length === 0) return { kept: "", names: "" };
    const kept = this.valuesOf(bits).map((_, raw) => raw);
    const names: number[] = [];
    for (const [row, naming] of namings.entries()) {
      for (const [position, agent] of this.agents.entries()) {
        const value = naming.get(agent);
        const raw = value === undefined ? undefined : encoded(bits.field, value);
        if (raw === undefined || decoded(bits.field, raw) !== value) continue;
        kept[raw] = ~(row * ROW + position);
        names[row * ROW + position] = raw;
      }
    }
    return { kept: this.table(kept), names: this.table(Array.from(names, (raw) => raw ?? 0)) };
  }

  /** Lets the value `x` of a cell count towards the order, in a way that does not depend on anybody's position. */
  private colouring([own, other]: readonly number[], hasNames: boolean, label: number): string {
    const [named, row] = [`(~x & ${ROW - 1})`, `(${label} + (x | ${ROW - 1}) | 0)`];
    if (own === undefined) return `if (x < 0) H[${named}] += mix(${row});`;
    if (other === undefined) {
      return `if (x >= 0) H[${own}] += imul(x, ${label | 1});
else if (${named} === ${own}) H[${own}] += ${row};
else link(${own}, ${named}, ${row});`;
    }
    if (hasNames) {
      const whom = `(${named} === ${own} ? 1 : ${named} === ${other} ? 2 : 3)`;
      return `if (x !== 0) link(${own}, ${other}, x < 0 ? ${row} + ${whom} | 0 : ${label} + x | 0);`;
    }
    return `if (x !== 0) link(${own}, ${other}, ${label} + x | 0);`;
  }
}

function encodingOf({ bits, offset, flip }: Field): string {
  return `${bits} ${offset} ${flip}`;
}
