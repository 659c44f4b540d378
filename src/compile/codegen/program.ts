import type { Footprints } from "./footprints";

interface Definition {
  readonly name: string;
  readonly parameters: readonly string[];
  readonly body: () => string;
}

/**
 * Collects generated JavaScript. Only numbers and names made here go into it, never the user's text.
 * `S` is the working state. Each function may use `t` for a value that it consumes at once.
 */
export class Program {
  private readonly pending: Definition[] = [];
  private readonly last: Definition[] = [];
  private readonly defined = new Set<string>();
  private readonly constants = new Map<string, string>();
  private names = 0;

  constructor(readonly footprints?: Footprints) {}

  /**
   * Defines the function unless it exists. Bodies are written later, so that they can refer to one another. This is
   * also how `footprints` learns of a call, so a name must not be kept for use in another function.
   */
  define(name: string, parameters: readonly string[], body: () => string, queue = this.pending): string {
    this.footprints?.call(name);
    if (!this.defined.has(name)) {
      this.defined.add(name);
      queue.push({ name, parameters, body });
    }
    return name;
  }

  /** For a function that needs the footprints of the others. */
  defineLast(name: string, parameters: readonly string[], body: () => string): string {
    return this.define(name, parameters, body, this.last);
  }

  constant(code: string): string {
    let name = this.constants.get(code);
    if (!name) {
      name = `K${this.constants.size}`;
      this.constants.set(code, name);
    }
    return name;
  }

  freshName(): string {
    return `v${this.names++}`;
  }

  finish(): string {
    const parts: string[] = [];
    const { pending, last } = this;
    while (pending.length + last.length > 0) {
      for (const { name, parameters, body } of (pending.length > 0 ? pending : last).splice(0)) {
        this.footprints?.enter(name);
        parts.push(`function ${name}(${parameters.join(", ")}) {\nlet t = 0;\n${body()}\n}`);
      }
    }
    for (const [code, name] of this.constants) parts.push(`const ${name} = ${code};`);
    return parts.join("\n");
  }
}

/** Beyond this many words, a loop over the undo log is cheaper than a local for each. */
export const MAX_WORDS_IN_LOCALS = 8;

export function numberedNames(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${index}`);
}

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

export function logWords(words: Iterable<number>): string {
  return runsOf(words)
    .map(([from, to]) => `undo.keep(${from}, ${to});`)
    .join("\n");
}

/**
 * Straight-line code that changes `S` in place and puts it back at its end. A step runs its continuation in
 * between, so neither it nor an atomic sequence ever copies the state.
 */
export class Block {
  private readonly lines: string[] = [];
  private readonly closers: string[] = [];
  private readonly saved = new Set<number>();

  /** @param inherited The words that somebody else will restore. */
  constructor(
    readonly program: Program,
    private readonly inherited?: { has(word: number): boolean },
  ) {}

  has(word: number): boolean {
    return this.saved.has(word) || (this.inherited?.has(word) ?? false);
  }

  /** For code that need not restore what this block will: nothing here looks at `S` after it. */
  tail(): Block {
    return new Block(this.program, this);
  }

  add(code: string): void {
    if (code) this.lines.push(code);
  }

  /** All that follows goes inside `head { ... }`. */
  open(head: string): void {
    this.lines.push(`${head} {`);
    this.closers.push("}");
  }

  atEnd(code: string): void {
    this.closers.push(code);
  }

  /** Evaluates the code now, and gives a name for its value. */
  bind(code: string): string {
    if (/^(\d+|[vm]\d+)$/.test(code)) return code;
    const name = this.program.freshName();
    this.add(`const ${name} = ${code};`);
    return name;
  }

  save(words: Iterable<number>): void {
    const unsaved = [...new Set(words)].filter((word) => !this.has(word));
    for (const word of unsaved) this.saved.add(word);
    if (unsaved.length > MAX_WORDS_IN_LOCALS) {
      this.rollBackAtEnd();
      this.add(logWords(unsaved));
    } else {
      for (const word of unsaved) this.saveWordAt(`${word}`);
    }
  }

  saveWordAt(index: string): void {
    this.atEnd(`S[${index}] = ${this.bind(`S[${index}]`)};`);
  }

  /** Undoes whatever is put in the undo log from here on. */
  rollBackAtEnd(): void {
    this.atEnd(`undo.rollBack(${this.bind("undo.top")});`);
  }

  toString(): string {
    return [...this.lines, ...this.closers.toReversed()].join("\n");
  }
}
