import { Dice } from "../../tools/crosscheck/generate/dice";

/** A model and the conditions that a property might watch in it. */
export interface Sample {
  readonly text: string;
  readonly atoms: readonly string[];
}

const FEATURES = [
  "globals",
  "arrays",
  "queues",
  "rendezvous",
  "atomic",
  "else",
  "unless",
  "timeout",
  "run",
  "errors",
  "peeking",
  "remote",
] as const;
const RARE: readonly string[] = ["unless", "timeout", "run", "errors", "peeking", "remote"];

/** Writes tiny processes that are nearly independent, in just the ways that the reductions try to exploit. */
class Writer {
  private readonly uses: ReadonlySet<string>;
  private readonly count: number;
  private readonly trespassing: number;
  /** The processes pass a message round, so that they keep running together. */
  private readonly isRing: boolean;
  private pid = 0;

  constructor(private readonly dice: Dice) {
    this.uses = new Set(FEATURES.filter((feature) => dice.chance(RARE.includes(feature) ? 0.2 : 0.55)));
    this.count = dice.pick([2, 3]);
    this.isRing = dice.chance(0.3);
    this.trespassing = dice.pick([0.05, 0.2, 0.5]);
  }

  sample(): Sample {
    const { dice, count } = this;
    const pids = Array.from({ length: count }, (_, pid) => pid);
    const text = [
      "byte g0, g1, g2, a[3], t;",
      `chan q[3] = [${dice.between(1, 2)}] of { byte };`,
      this.uses.has("rendezvous") ? "chan r[3] = [0] of { byte };" : "",
      ...pids.map((pid) => this.process(pid)),
      this.uses.has("run") ? this.process(count) : "",
    ].join("\n");
    const atom = (): string =>
      dice.oneOf(
        [3, () => `${this.anyGlobal()} ${this.comparison()} ${dice.between(0, 2)}`],
        [2, () => `P${dice.pick(pids)}@mark`],
        [0.5, () => `P${dice.pick(pids)}:x == 1`],
        [!this.uses.has("rendezvous") && 2, () => `enabled(${dice.pick([...pids, count, "g0"])})`],
        [0.3, () => `pc_value(${dice.pick(pids)}) % 2 == 0`],
        [this.uses.has("queues") && 0.5, () => `len(q[${dice.pick(pids)}]) == 1`],
        [this.uses.has("run") && 0.5, () => `_nr_pr == ${count}`],
      );
    return { text, atoms: dice.several(0, 2, atom) };
  }

  private process(pid: number): string {
    const { dice } = this;
    const isLate = pid === this.count;
    this.pid = pid % this.count;
    const steps = dice.several(this.isRing ? 1 : 2, isLate || this.isRing ? 2 : 4, () =>
      this.statement(this.isRing ? 1 : 2),
    );
    if (this.isRing) {
      const name = this.uses.has("rendezvous") ? "r" : "q";
      const turn = [`${name}[${this.pid}]?x`, `${name}[${(this.pid + 1) % this.count}]!${this.value()}`];
      steps.push(...(pid === 0 ? turn.reverse() : turn));
    }
    if (this.uses.has("run") && pid === 0)
      steps.splice(dice.between(0, 2), 0, `if :: _nr_pr < 4 -> run P${this.count}() :: skip fi`);
    steps.splice(dice.between(0, steps.length), 0, `mark: ${this.assignment()}`);
    const loops = !isLate && !(this.uses.has("run") && pid === 0) && (this.isRing || dice.chance(0.5));
    const provided =
      this.uses.has("unless") && dice.chance(0.2) ? `provided (${this.anyGlobal()} != ${dice.between(1, 2)})` : "";
    const channel = this.uses.has("run") && isLate && dice.chance(0.3) ? `chan own = [1] of { byte }; q[0] = own;` : "";
    const locals = `byte x = ${isLate ? this.anyGlobal() : dice.between(0, 1)}, y, i; ${channel}`;
    return `${isLate ? "" : "active"} proctype P${pid}() ${provided} { ${locals}\n  top: ${steps.join(";\n  ")}${loops ? "; goto top" : ""}\n}`.replace(
      "top: mark:",
      "top: skip; mark:",
    );
  }

  private near(offset = 0): number {
    return this.dice.chance(this.trespassing) ? this.dice.between(0, this.count - 1) : (this.pid + offset) % this.count;
  }

  private index(offset = 0): string {
    const varying = this.uses.has("errors") ? ["x", "y + 1", "i"] : ["x", "y", "i"];
    return this.dice.chance(this.trespassing) ? this.dice.pick(varying) : `${this.near(offset)}`;
  }

  private anyGlobal(): string {
    const at = this.dice.between(0, this.count - 1);
    return this.uses.has("arrays") && this.dice.chance(0.5) ? `a[${at}]` : `g${at}`;
  }

  private variable(offset = 0): string {
    return this.dice.oneOf(
      [2, () => this.dice.pick(["x", "y"])],
      [this.uses.has("globals") && 2, () => `g${this.near(offset)}`],
      [this.uses.has("arrays") && 2, () => `a[${this.index(offset)}]`],
    );
  }

  private value(): string {
    return this.dice.oneOf(
      [4, () => `${this.dice.between(0, 2)}`],
      [2, () => this.variable()],
      [1, () => `(${this.variable()} + 1) % 3`],
      [this.uses.has("errors") && 0.5, () => `2 / ${this.variable()}`],
    );
  }

  private comparison(): string {
    return this.dice.pick(["==", "==", "!=", "!=", "<", ">="]);
  }

  private test(depth = 1): string {
    const { dice, uses } = this;
    return dice.oneOf(
      [5, () => `${this.variable(dice.between(0, 1))} ${this.comparison()} ${this.value()}`],
      [
        depth > 0 && 3,
        () => `${dice.pick(["", "", "!"])}(${this.test(depth - 1)} ${dice.pick(["&&", "||"])} ${this.test(depth - 1)})`,
      ],
      [
        uses.has("peeking") && 2,
        () => `${dice.pick(["empty", "nempty", "full", "nfull", "len"])}(q[${this.near(dice.between(0, 1))}])`,
      ],
      [uses.has("peeking") && 1, () => `q[${this.near()}]${dice.pick(["?", "??"])}[${dice.between(0, 1)}]`],
      [
        uses.has("remote") && 1,
        () => dice.pick([`P${this.near(1)}@mark`, "P0:x", "_nr_pr > 1", `enabled(${this.near(1)})`]),
      ],
    );
  }

  private assignment(): string {
    return `${this.variable()} = ${this.value()}`;
  }

  private exchange(name: string): string {
    const { dice } = this;
    const isOdd = name === "q" && this.uses.has("peeking") && dice.chance(0.3);
    if (dice.chance(0.5)) return `${name}[${this.index(1)}]${isOdd ? "!!" : "!"}${this.value()}`;
    const field = dice.pick([this.variable(), this.variable(), "_", "1", `eval(${this.variable()})`]);
    return `${name}[${this.index()}]${isOdd ? dice.pick([`??${field}`, "?<x>"]) : `?${field}`}`;
  }

  private simple(inDStep = false): string {
    const { dice, uses } = this;
    return dice.oneOf(
      [4, () => this.assignment()],
      [0.7, () => `(${this.test()})`],
      [0.3, () => `assert(${this.test()})`],
      [0.2, () => `printf("%d", ${this.value()})`],
      [uses.has("queues") && (this.isRing ? 0.5 : 3), () => this.exchange("q")],
      [uses.has("rendezvous") && !inDStep && (this.isRing ? 0.5 : 3), () => this.exchange("r")],
      [uses.has("timeout") && 0.7, () => "timeout"],
    );
  }

  private options(depth: number): string {
    const { dice } = this;
    const guard = (): string => (dice.chance(0.4) ? `(${this.test()})` : this.statement(0));
    const rest = (): string => (dice.chance(0.6) ? `; ${this.statement(depth - 1)}` : "");
    const options = dice.several(1, 2, () => `:: ${guard()}${rest()}`);
    return [...options, this.uses.has("else") && dice.chance(0.6) ? `:: else${rest()}` : `:: ${guard()}`].join(" ");
  }

  private statement(depth: number): string {
    const { dice, uses } = this;
    const atomic = uses.has("atomic");
    return dice.oneOf(
      [6, () => this.simple()],
      [atomic && 2, () => `atomic { ${this.simple()}; ${this.statement(Math.max(0, depth - 1))} }`],
      [
        atomic && 1,
        () => `d_step { ${this.simple(true)}; ${uses.has("errors") ? this.simple(true) : this.assignment()} }`,
      ],
      [
        atomic && 0.4,
        () => `atomic { t = ${this.value()}; ${dice.chance(0.5) ? this.simple() : "skip"}; ${this.variable()} = t }`,
      ],
      [
        atomic && uses.has("rendezvous") && 1.5,
        () => `atomic { ${dice.pick(["x != 2", "y = x", "skip"])}; r[${this.near(1)}]!x }`,
      ],
      [atomic && 0.4, () => `atomic { x = ${this.value()}; a[x] = ${this.value()} }`],
      [depth > 0 && 3, () => `if ${this.options(depth)} fi`],
      [depth > 0 && 0.7, () => `do ${this.options(depth)} -> break od`],
      [
        depth > 0 && 0.7,
        () =>
          `i = 0; do :: i < 2 -> ${this.statement(depth - 1)}; i++ :: ${dice.pick(["else", "i >= 2", "i > 0"])} -> break od`,
      ],
      [
        depth > 0 && uses.has("unless") && 1.5,
        () => `{ ${this.simple()}; ${this.simple()} } unless { ${this.simple()} }`,
      ],
    );
  }
}

export function denseModel(seed: number): Sample {
  return new Writer(new Dice(seed)).sample();
}
