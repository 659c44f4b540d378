import { Status } from "../../machine/machine";
import type { Update, UpdateOf } from "../../system/command";
import { read, type Term } from "../../system/term";
import type { StateVariable } from "../../system/variable";
import { clear, encode, fill, type Operand, setRaw, shiftDown, shiftUp } from "./fields";
import { Block } from "./program";
import { type Printing, switchCode, type TermPrinter } from "./terms";

/** A longer list is printed as functions of this many updates each, so that no frame grows with the model. */
const MAX_INLINED_UPDATES = 32;

/** Prints specialised updates. */
export class UpdatePrinter {
  /** @param marks The events that have happened already cost nothing. Undefined for code that only tests a command. */
  constructor(
    private readonly printing: Printing,
    private readonly terms: TermPrinter,
    private readonly marks: Uint8Array | undefined,
  ) {}

  /** What is added to the block afterwards runs only if no update fails. `onError` must clear `bad`. */
  print(block: Block, updates: readonly Update[], onError: string): void {
    if (updates.length <= MAX_INLINED_UPDATES) {
      for (const update of updates) this.update(block, update, onError);
      return;
    }
    const calls: string[] = [];
    for (let at = 0; at < updates.length; at += MAX_INLINED_UPDATES) {
      const part = updates.slice(at, at + MAX_INLINED_UPDATES);
      calls.push(this.lasting(part, () => this.lastingCode(part)));
    }
    this.callLasting(block, calls, onError);
  }

  /** A call of a function that logs its changes, and returns true after a run-time error. */
  private lasting(subject: unknown, body: () => string): string {
    const { program } = this.printing;
    return `${program.define(program.nameOf(this.marks ? "update" : "tried", subject), [], () => `${body()}\nreturn false;`)}()`;
  }

  private lastingCode(updates: readonly Update[]): string {
    const block = new Block(this.printing.program, undefined, true);
    this.print(block, updates, "return true;");
    return block.toString();
  }

  private callLasting(block: Block, calls: readonly string[], onError: string): void {
    block.rollBackAtEnd();
    block.open(`if (${calls.join(" || ")}) { ${onError} } else`);
  }

  private evaluated(block: Block, terms: readonly Term[], onError: string): Operand[] {
    const operands = terms.map((term) => block.bind(this.terms.operand(term)));
    if (terms.some((term) => this.printing.specialiser.mayFail(term))) block.open(`if (bad !== 0) { ${onError} } else`);
    return operands;
  }

  private update(block: Block, update: Update, onError: string): void {
    const { program, specialiser, layout } = this.printing;
    program.size++;
    switch (update.kind) {
      case "assign":
      case "fill":
        this.assign(block, update, onError);
        return;
      case "clear":
        clear(
          block,
          update.variables.map((variable) => this.terms.fieldOf({ variable })),
        );
        return;
      case "insert":
      case "remove": {
        const { variable, kind } = update;
        const [index] = this.evaluated(block, [update.index], onError);
        const length = variable.lengthIn ? specialiser.term(read(variable.lengthIn)) : undefined;
        const field = layout.fields.get(variable);
        if (kind === "insert" && length) this.requireRoom(block, variable, length, this.terms.operand(length));
        if (field)
          (kind === "insert" ? shiftUp : shiftDown)(
            block,
            field,
            index,
            length ? this.terms.value(length) : `${field.count}`,
          );
        return;
      }
      case "switch":
        this.callLasting(block, [this.lasting(update, () => this.selection(update))], onError);
        return;
      case "evaluate":
        this.evaluated(block, [update.value], onError);
        return;
      case "assert": {
        const [truth] = this.evaluated(block, [update.condition], onError);
        if (this.marks) block.add(`if (${truth} === 0) flags |= ${Status.Failed};`);
        return;
      }
      case "mark":
        this.mark(block, update.event, "");
        return;
      case "show":
        return;
    }
  }

  private mark(block: Block, term: Term, test: string): void {
    if (term.kind === "conditional") {
      const condition = this.terms.condition(term.condition);
      this.mark(block, term.whenTrue, `${test}${condition} && `);
      this.mark(block, term.whenFalse, `${test}!${condition} && `);
      return;
    }
    // Reading first keeps threads from fighting over the cache line.
    const event = this.terms.operand(term);
    if (this.marks && (typeof event === "string" || this.marks[event] === 0))
      block.add(`if (${test}marks[${event}] === 0) marks[${event}] = 1;`);
  }

  private selection(update: UpdateOf<"switch">): string {
    const dispatch = this.terms.dispatch(update);
    const cases = switchCode(
      { ...dispatch, selector: "key" },
      (part) => `return ${this.lasting(part, () => this.lastingCode(part))};`,
    );
    return `const key = ${dispatch.selector};\nif (bad !== 0) return true;\n${cases}`;
  }

  private assign(block: Block, update: UpdateOf<"assign" | "fill">, onError: string): void {
    const { specialiser, layout } = this.printing;
    const { variable } = update;
    const terms = update.kind === "assign" ? [update.value, update.index] : [update.value];
    const [value, element] = this.evaluated(block, terms, onError);
    const field = layout.fields.get(variable);
    if (!field) {
      block.add(`if (${value} !== 0) missValue(${variable.id}, ${value});`);
      return;
    }
    const raw = encode(block, field, value, specialiser.valuesOf(update.value));
    if (update.kind === "fill") {
      fill(block, field, update.first, raw);
      return;
    }
    this.requireRoom(block, variable, update.index, element);
    if (field.count > 0) setRaw(block, field, element, raw);
  }

  /** A queue has only the elements that the bounds of its length allow. */
  private requireRoom(block: Block, variable: StateVariable, index: Term, element: Operand): void {
    const { specialiser, layout } = this.printing;
    const count = layout.fields.get(variable)?.count ?? 0;
    if (!variable.lengthIn || count === variable.count || specialiser.valuesOf(index).max < count) return;
    block.add(`if (${element} >= ${count}) missValue(${variable.lengthIn.id}, ${element} + 1);`);
  }
}
