import { Fact, LINE_BITS, Line, lineWordsFor } from "../../machine/turn-memo";
import { AccessAnalysis } from "../../system/access";
import type { Command, CommandOf } from "../../system/command";
import type { VariableTable } from "../../system/variable";
import { maskOf } from "../layout/packing";
import { type CommandPrinter, refuelled } from "./commands";
import type { Printing } from "./terms";

/** One for each word of a key. Looking a wider state up costs more than running the model's code. */
const HASH_FACTORS = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f];
const PID_FACTOR = 0x61c88647;
/** All lookups are written out in one function, which V8 optimises again whenever another process comes to life. */
const MAX_WORDS_IN_ALL = 64;

type Turn = CommandOf<"turn">;

/** The turns that are tried in every state, if they are few and narrow enough for a memo; else none. */
export function memoisedTurns(next: Command, words: number): Turn[] {
  const round = next.kind === "first" ? next.options()[0] : next;
  const turns = (round.kind === "choice" ? round.options() : [round]).filter((option) => option.kind === "turn");
  const processes = Math.max(0, ...turns.map(({ process }) => process + 1));
  const isFit = words <= HASH_FACTORS.length && words * processes <= MAX_WORDS_IN_ALL;
  return isFit && new Set(turns.map(({ process }) => process)).size === turns.length ? turns : [];
}

/** Prints turns as lookups in a `TurnMemo`. A place is a turn with a value of its counter. */
export class MemoPrinter {
  /** Code for how many successors steps may append. A lookup writes one more without asking. */
  readonly room: string;
  private readonly words: readonly number[];
  private readonly firstPlaces = new Map<Turn, number>();
  private readonly memo: string;

  constructor(
    private readonly printing: Printing,
    commands: CommandPrinter,
    turns: readonly Turn[],
    variables: VariableTable,
  ) {
    const { program, layout, specialiser } = printing;
    this.room = `capacity - ${turns.length}`;
    this.words = Array.from({ length: layout.words }, (_, word) => word);
    const analysis = new AccessAnalysis(specialiser);
    const [functions, masks]: [string[], number[]] = [[], []];
    for (const turn of turns) {
      this.firstPlaces.set(turn, functions.length);
      const counter = turn.next.kind === "switch" ? analysis.ofTerm(turn.next.on) : [];
      for (const command of commands.locationsOf(turn).commands) {
        const { reads, writes } = analysis.of(command);
        functions.push(commands.functionOf(command, "system"));
        masks.push(...this.masksOf([...counter, ...reads, ...writes], variables));
      }
    }
    this.memo = program.constant(
      `createMemo(${Math.max(...turns.map(({ process }) => process + 1))}, [${masks.join()}])`,
    );
    this.defineSlowPaths(`${program.constant(`[${functions.join(", ")}]`)}[place]()`);
  }

  /** Sets `t` to whether the turn is executable. Undefined if it is not one of the memo's. */
  lookUp(turn: Turn, selector: string): string | undefined {
    const firstPlace = this.firstPlaces.get(turn);
    if (firstPlace === undefined) return undefined;
    const { words } = this;
    const pid = turn.process;
    const [lines, masks, credits] = ["lines", "masks", "credits"].map((name) => this.part(name));
    const keys = words.map((word) => `k${word} = S[${word}] & ${masks}[place * ${words.length} + ${word}]`);
    const hash = words.map((word) => ` + imul(k${word}, ${HASH_FACTORS[word] | 0})`).join("");
    const differences = words.map((word) => ` | ${lines}[line + ${Line.Key + word}] ^ k${word}`).join("");
    return `const place = ${firstPlace} + ${selector};
if ((${credits}[${pid}] = ${credits}[${pid}] + 1 | 0) <= 0) t = act(${pid}, place);
else {
const ${keys.join(", ")};
const line = ((${Math.imul(pid, PID_FACTOR)}${hash} | 0) >>> ${32 - LINE_BITS}) * ${lineWordsFor(words.length)} | 0;
const facts = ${lines}[line];
if ((facts >> ${Fact.PidShift} ^ ${pid + 1}${differences}) !== 0) t = learn(${pid}, place, line);
else {
const n = next, count = facts >> ${Fact.CountShift} & ${Fact.MaxCount};
${this.append(`${pid}`, lines, `line + ${Line.Key + words.length}`)}
if (count > 1) recallMore(${pid}, line, count);
next = n + count | 0; emitted = emitted + count | 0; t = facts & ${Fact.Executable};
}
}`;
  }

  /** Writes successor `n` from the change at that offset. */
  private append(pid: string, changes: string, offset: string): string {
    const copies = this.words.map(
      (word) => `successors[n * ${this.words.length} + ${word} | 0] = S[${word}] ^ ${changes}[${offset} + ${word}];`,
    );
    return `${copies.join("\n")}\nmovers[n] = ${pid};`;
  }

  private part(name: string): string {
    return this.printing.program.constant(`${this.memo}.${name}`);
  }

  private defineSlowPaths(call: string): void {
    const { program } = this.printing;
    program.define("act", ["pid", "place"], () => `${refuelled("pid", call)}\nreturn t;`);
    program.define("learn", ["pid", "place", "line"], () => {
      // A turn that fails, or that is too long for the stack, has more to it than its successors.
      const record = `\nif (fuel >= 0 && flags === 0) ${this.memo}.record(line, pid, place, first, next, t);`;
      return `const first = next, outer = flags;
flags = 0;
${refuelled("pid", call, record)}
flags |= outer;
${this.memo}.charge(pid);
return t;`;
    });
    program.define("recallMore", ["pid", "line", "count"], () => {
      return `const end = next + count | 0;
if (end > ${this.room}) missFanOut();
let from = ${this.part("lines")}[line + ${Line.MoreChanges}];
for (let n = next + 1 | 0; n < end; n++, from += ${this.words.length}) {
${this.append("pid | 0", this.part("pool"), "from")}
}`;
    });
  }

  private masksOf(slots: readonly number[], { owners }: VariableTable): number[] {
    const masks = this.words.map(() => 0);
    for (const slot of slots) {
      const field = this.printing.layout.fields.get(owners[slot]);
      if (!field || field.bits === 0) continue;
      const [word, mask] = maskOf(field, slot - field.variable.firstSlot);
      masks[word] |= mask;
    }
    return masks;
  }
}
