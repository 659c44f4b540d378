import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";

interface Definition {
  readonly name: string;
  readonly parameters: readonly string[];
  readonly body: () => string;
}

/** A function with many locals has a large frame, and so spends one unit of fuel for each of these. */
const LOCALS_PER_FUEL = 16;

/**
 * Collects generated JavaScript, in one part or several. Only numbers and names made here go into it, never the user's
 * text. `S` is the working state. Each function may use `t` for a value that it consumes at once.
 */
export class Program {
  /** How many commands and updates the function being printed has so far. */
  size = 0;
  private pending: Definition[] = [];
  /** The part in which each function and constant is defined. */
  private readonly parts = new Map<string, number>();
  private part = 0;
  private used = new Set<string>();
  private closing: string[] = [];
  private readonly constants = new Map<string, string>();
  private readonly names = new Map<string, Map<unknown, string>>();
  private locals = 0;

  /** Defines the function unless it exists. Bodies are printed later, so that they can refer to one another. */
  define(name: string, parameters: readonly string[], body: () => string): string {
    if (this.introduce(name)) this.pending.push({ name, parameters, body });
    return name;
  }

  /** A name for each different subject. */
  nameOf(prefix: string, subject: unknown): string {
    const names = entry(this.names, prefix, () => new Map<unknown, string>());
    return entry(names, subject, () => `${prefix}${names.size}`);
  }

  constant(code: string): string {
    const name = entry(this.constants, code, () => `K${this.constants.size}`);
    if (this.introduce(name)) this.closing.push(`const ${name} = ${code};`);
    return name;
  }

  table(values: readonly number[]): string {
    return this.constant(`new Int32Array([${values.join(",")}])`);
  }

  /** A statement that runs once, when this part is loaded. */
  onLoad(statement: string): void {
    this.closing.push(statement);
  }

  freshName(): string {
    return `v${this.locals++}`;
  }

  /** What the function just printed should take from the fuel for its frame. */
  get frameCost(): number {
    return Math.floor(this.locals / LOCALS_PER_FUEL);
  }

  /**
   * Prints what has been defined since the last call. A later part is evaluated inside the first, and passes its
   * definitions on to those after it in `late`.
   */
  finishPart(): string {
    const lines: string[] = [];
    for (const { name, parameters, body } of this.pending) {
      checkpoint(100);
      this.size = this.locals = 0;
      lines.push(`function ${name}(${parameters.join(", ")}) {\nlet t = 0;\n${body()}\n}`);
    }
    const from = (test: (part: number) => boolean): string =>
      [...this.used].filter((name) => test(this.parts.get(name) ?? 0)).join(", ");
    const [imported, exported] = [from((part) => part > 0 && part < this.part), from((part) => part === this.part)];
    const text = [...lines, ...this.closing].join("\n");
    [this.pending, this.closing, this.used] = [[], [], new Set()];
    return this.part++ === 0 ? text : `const { ${imported} } = late;\n${text}\nObject.assign(late, { ${exported} });`;
  }

  private introduce(name: string): boolean {
    this.used.add(name);
    if (this.parts.has(name)) return false;
    this.parts.set(name, this.part);
    return true;
  }
}

/** Beyond this many words, a loop over the undo log is cheaper than a local for each. */
const MAX_WORDS_IN_LOCALS = 8;

/** Runs of consecutive numbers, each as its first and one past its last. */
export function runsOf(numbers: Iterable<number>): [number, number][] {
  const runs: [number, number][] = [];
  for (const number of [...numbers].sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last?.[1] === number) last[1]++;
    else runs.push([number, number + 1]);
  }
  return runs;
}

/**
 * Straight-line code that changes `S` in place and puts it back at its end. A step runs its continuation in
 * between, so neither it nor an atomic sequence ever copies the state.
 */
export class Block {
  private readonly lines: string[] = [];
  private readonly closers: string[] = [];
  private readonly bound = new Set<string>();
  private readonly saved = new Set<number>();

  /**
   * @param inherited A block that will restore its words, and after which nothing looks at `S`.
   * @param isLasting Changes go into the undo log and stay, for the function's caller to roll back.
   */
  constructor(
    readonly program: Program,
    private readonly inherited?: Block,
    private readonly isLasting = false,
  ) {}

  has(word: number): boolean {
    return this.saved.has(word) || (this.inherited?.has(word) ?? false);
  }

  /** For code that need not restore what this block will. */
  tail(): Block {
    return new Block(this.program, this, this.isLasting);
  }

  add(code: string): void {
    if (code) this.lines.push(code);
  }

  /** All that follows goes inside `head { ... }`. */
  open(head: string): void {
    this.lines.push(`${head} {`);
    this.closers.push("}");
  }

  /** Evaluates code now, and gives a name for its value. */
  bind(operand: number | string): number | string {
    if (typeof operand === "number" || this.bound.has(operand)) return operand;
    const name = this.program.freshName();
    this.bound.add(name);
    this.add(`const ${name} = ${operand};`);
    return name;
  }

  save(words: Iterable<number>): void {
    const unsaved = [...new Set(words)].filter((word) => !this.has(word));
    for (const word of unsaved) this.saved.add(word);
    if (unsaved.length <= MAX_WORDS_IN_LOCALS) {
      for (const word of unsaved) this.saveWordAt(`${word}`);
      return;
    }
    this.rollBackAtEnd();
    for (const [from, to] of runsOf(unsaved)) this.add(`undo.keep(${from}, ${to});`);
  }

  saveWordAt(index: string): void {
    if (this.isLasting) this.add(`undo.keep(${index}, ${index} + 1);`);
    else this.closers.push(`S[${index}] = ${this.bind(`S[${index}]`)};`);
  }

  /** Undoes whatever is put in the undo log from here on. */
  rollBackAtEnd(): void {
    if (!this.isLasting) this.closers.push(`undo.rollBack(${this.bind("undo.top")});`);
  }

  toString(): string {
    return [...this.lines, ...this.closers.toReversed()].join("\n");
  }
}
