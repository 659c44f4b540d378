import type { ChannelInstance } from "../../ir/instance";
import { fieldOf } from "../layout/layout";
import { type Field, lowMask, masksOf, wordsOf } from "../layout/packing";
import { type Context, errorSite } from "./context";
import { encode, isLiteral, rawCode, readCode, setRawCode } from "./fields";
import { Block, logWords, MAX_WORDS_IN_LOCALS, numberedNames, type Program } from "./program";
import { isAlive } from "./slots";
import { UNLESS_KEPT } from "./wanted";

export const RENDEZVOUS_POLLED = "a rendezvous channel cannot be polled";

/** Up to this many words, moving a field's elements down is unrolled into word shifts. */
const MAX_SHIFTED_WORDS = 16;

/** What generated code calls a channel. Unlike its number, no other channel has it. */
export function selectorOf({ system }: Context, channel: ChannelInstance): number {
  return system.channels.indexOf(channel) + 1;
}

/** As in SPIN, matching a missing field is an error, except that a message of one field goes on with zeros. */
export function failsOnField({ fields }: ChannelInstance, field: number): boolean {
  return fields.length > 1 && field >= fields.length;
}

function shiftDownCode(program: Program, field: Field): string {
  program.footprints?.touch(field);
  const masks = masksOf(field);
  const { bits, perWord } = field;
  const steps = masks.map(([word, mask], index) => {
    const rest = bits === 32 ? "0" : `(S[${word}] & ${mask}) >>> ${bits} & ${mask}`;
    const carried = index + 1 < masks.length ? ` | (S[${word + 1}] & ${lowMask(bits)}) << ${(perWord - 1) * bits}` : "";
    return `S[${word}] = S[${word}] & ${~mask} | ${rest}${carried};`;
  });
  return steps.join("\n");
}

/**
 * Code for the operations on whichever of its candidates a channel expression names. Messages lie field by field,
 * oldest first, and unused places are clear, so that equal contents give equal words.
 */
export class ChannelCode {
  /**
   * @param selector Code for the channel's `selectorOf`, or 0 after a failure. Bind it before using
   * it twice.
   */
  constructor(
    private readonly context: Context,
    readonly candidates: readonly ChannelInstance[],
    readonly selector: string,
  ) {}

  /** Finds the live channel with the number that `number` computes, or fails. */
  static resolve(
    context: Context,
    candidates: readonly ChannelInstance[],
    number: string,
    certain: boolean,
  ): ChannelCode {
    const { system, program, helpers } = context;
    const liveness = (channel: ChannelInstance): string => {
      const owner = system.processes.find(({ key }) => key === channel.ownerKey);
      return owner ? isAlive(context, owner) : "true";
    };
    if (
      certain &&
      candidates.every((channel) => liveness(channel) === "true" && selectorOf(context, channel) === channel.number)
    ) {
      return new ChannelCode(context, candidates, number);
    }
    const site = errorSite(context, (value) =>
      value === 0 ? "the channel variable is not set" : `channel ${value} does not exist, or its owner has ended`,
    );
    const name = program.define(
      `resolve${helpers.of(candidates.map((channel) => selectorOf(context, channel)).join())}`,
      ["number", "site"],
      () => {
        const tests = candidates.map(
          (c) => `if (number === ${c.number} && ${liveness(c)}) return ${selectorOf(context, c)};`,
        );
        return [...tests, "return fail(site, number);"].join("\n");
      },
    );
    return new ChannelCode(context, candidates, `${name}(${number}, ${site})`);
  }

  boundIn(block: Block): ChannelCode {
    return new ChannelCode(this.context, this.candidates, block.bind(this.selector));
  }

  /** For code that has checked that the channel passes the test. */
  narrowed(test: (channel: ChannelInstance) => boolean): ChannelCode {
    const candidates = this.candidates.filter(test);
    const selector = candidates.length === 1 ? `${selectorOf(this.context, candidates[0])}` : this.selector;
    return new ChannelCode(this.context, candidates, selector);
  }

  /** A number that each channel has. */
  attribute(value: (channel: ChannelInstance) => number): string {
    const values = new Set(this.candidates.map(value));
    if (values.size <= 1 && /^\w+$/.test(this.selector)) return `${[...values][0] ?? 0}`;
    const table = [0, ...this.context.system.channels.map(value)];
    return `${this.context.program.constant(`new Int32Array([${table.join(",")}])`)}[${this.selector}]`;
  }

  length(): string {
    return this.inline("length", [], (channel) => readCode(this.context.program, this.lengthField(channel)));
  }

  /** Free places; a rendezvous channel is never full. */
  room(): string {
    return this.inline("room", [], (channel) => {
      const { capacity } = channel.declaration;
      return capacity === 0 ? "1" : `(${capacity} - ${readCode(this.context.program, this.lengthField(channel))})`;
    });
  }

  /** `message` is a name or a number. A field that the channel lacks reads as 0. */
  field(index: number, message: string): string {
    return this.inline(`field${index}`, [message], (channel, [at]) => {
      const cell = channel.fields[index];
      if (!cell || cell.count === 0) return "0";
      return readCode(this.context.program, fieldOf(this.context.layout, cell), isLiteral(at) ? Number(at) : at);
    });
  }

  /** A field that it `failsOnField` matches, so that the statement goes on to fail. */
  hasValues(matches: readonly { field: number; value: string }[], message: string): string {
    const tests = matches.map(({ field, value }) => {
      const lacks = this.attribute((channel) => Number(failsOnField(channel, field)));
      const test = `${this.field(field, message)} === ${value}`;
      return this.candidates.some((channel) => failsOnField(channel, field)) ? `(${lacks} !== 0 || ${test})` : test;
    });
    return tests.join(" && ") || "true";
  }

  /** The index of the oldest message that has these values in these fields, or -1. */
  find(matches: readonly { field: number; value: string }[], anywhere: boolean): string {
    const name = `find${anywhere ? "Any" : "Head"}${matches.map(({ field }) => field).join("_")}`;
    return this.call(
      name,
      matches.map(({ value }) => value),
      (channel, values) => {
        const one = this.narrowed((other) => other === channel);
        const test = (at: string): string =>
          one.hasValues(
            matches.map(({ field }, i) => ({ field, value: values[i] })),
            at,
          );
        if (!anywhere) return `return ${test("0")} ? 0 : -1;`;
        return `for (let i = 0; i < ${one.length()}; i++) if (${test("i")}) return i;\nreturn -1;`;
      },
    );
  }

  /** Call before `put` or `remove`. */
  save(block: Block): void {
    const words = new Set(this.candidates.flatMap((channel) => this.words(channel)));
    const mayBeKept = this.context.options.mode === "step";
    if ((this.candidates.length === 1 && !mayBeKept) || words.size <= MAX_WORDS_IN_LOCALS) {
      block.save(words);
    } else {
      block.rollBackAtEnd();
      block.add(`${mayBeKept ? UNLESS_KEPT : ""}${this.call("keep", [], (channel) => logWords(this.words(channel)))};`);
    }
  }

  put(values: readonly string[], sorted: boolean): string {
    return this.call(sorted ? "insert" : "append", values, (channel, message) => {
      const block = new Block(this.context.program);
      const fields = this.messageFields(channel);
      const length = this.lengthField(channel);
      block.add(`const length = ${readCode(this.context.program, length)};\nlet at = length;`);
      block.add(setRawCode(this.context.program, length, 0, encode(this.context, block, length, "(length + 1)")));
      if (fields.some(({ cell }) => cell.count === 0)) return block.toString();
      if (sorted) {
        const larger = fields.reduceRight((later, field, index) => {
          // As in SPIN, the place is found before the value is cut.
          const [stored, sent] = [readCode(this.context.program, field, "at"), message[index]];
          return `(${stored} > ${sent} || ${stored} === ${sent} && ${later})`;
        }, "false");
        block.add(`for (at = 0; at < length && !${larger}; ) at++;`);
        block.add(`for (let i = length; i > at; i--) {\n${this.copyCode(fields, "(i - 1)")}\n}`);
      }
      fields.forEach((field, index) => {
        block.add(setRawCode(this.context.program, field, "at", encode(this.context, block, field, message[index])));
      });
      return block.toString();
    });
  }

  remove(message: string): string {
    const head = message === "0";
    return this.call(head ? "removeHead" : "remove", [message], (channel, [at]) => {
      const block = new Block(this.context.program);
      const fields = this.messageFields(channel).filter(({ cell, bits }) => cell.count * bits > 0);
      const length = this.lengthField(channel);
      const shifted = fields.filter((field) => head && wordsOf(field).length <= MAX_SHIFTED_WORDS);
      const copied = fields.filter((field) => !shifted.includes(field));
      block.add(`const last = ${readCode(this.context.program, length)} - 1;`);
      block.add(setRawCode(this.context.program, length, 0, "last"));
      for (const field of shifted) block.add(shiftDownCode(this.context.program, field));
      if (copied.length > 0) block.add(`for (let i = ${at}; i < last; i++) {\n${this.copyCode(copied, "(i + 1)")}\n}`);
      for (const field of copied) block.add(setRawCode(this.context.program, field, "last", "0"));
      return block.toString();
    });
  }

  /** Calls a function that is written for each candidate. Its name must tell all else that its body depends on. */
  call(name: string, values: readonly string[], body: (channel: ChannelInstance, names: string[]) => string): string {
    const { program, helpers } = this.context;
    const names = numberedNames("m", values.length);
    const prefix = `${name}_${values.length}`;
    const define = (channel: ChannelInstance): string =>
      program.define(`${prefix}_c${selectorOf(this.context, channel)}`, names, () => body(channel, names));
    if (this.isFixed()) return `${define(this.candidates[0])}(${values.join(", ")})`;
    const set = helpers.of(this.candidates.map((channel) => selectorOf(this.context, channel)).join());
    const dispatcher = program.define(`${prefix}_s${set}`, ["c", ...names], () => {
      const cases = this.candidates.map(
        (c) => `case ${selectorOf(this.context, c)}: return ${define(c)}(${names.join(", ")});`,
      );
      return `switch (c) {\n${cases.join("\n")}\n}\nreturn 0;`;
    });
    return `${dispatcher}(${[this.selector, ...values].join(", ")})`;
  }

  private inline(name: string, values: string[], code: (channel: ChannelInstance, names: string[]) => string): string {
    if (this.isFixed()) return code(this.candidates[0], values);
    return this.call(name, values, (channel, names) => `return ${code(channel, names)};`);
  }

  private isFixed(): boolean {
    return this.candidates.length === 1 && isLiteral(this.selector);
  }

  private copyCode(fields: readonly Field[], from: string): string {
    return fields
      .map(
        (field) =>
          `{ const raw = ${rawCode(this.context.program, field, from)}; ${setRawCode(this.context.program, field, "i", "raw")} }`,
      )
      .join("\n");
  }

  private lengthField(channel: ChannelInstance): Field {
    return fieldOf(this.context.layout, channel.length);
  }

  private messageFields(channel: ChannelInstance): Field[] {
    return channel.fields.map((cell) => fieldOf(this.context.layout, cell));
  }

  private words(channel: ChannelInstance): number[] {
    return [this.lengthField(channel), ...this.messageFields(channel)].flatMap(wordsOf);
  }
}
