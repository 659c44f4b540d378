import { Fact, LINE_BITS, Line, lineWordsFor } from "../../machine/turn-memo";
import type { Layout } from "../layout/layout";
import { masksOf } from "../layout/packing";
import type { Context } from "./context";
import { rawCode } from "./fields";
import type { Footprints } from "./footprints";
import { refuelled } from "./fuel";

/** One for each word of a key. Looking a wider state up costs more than running the model's code. */
const HASH_FACTORS = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f];
const PID_FACTOR = 0x61c88647;
/** All lookups are written out in one function, which V8 optimises again whenever another process comes to life. */
const MAX_WORDS_IN_ALL = 64;

export function fitsMemo({ words, slots }: Layout): boolean {
  return words <= HASH_FACTORS.length && words * slots.length <= MAX_WORDS_IN_ALL;
}

/** Code for how many successors steps may append. A lookup writes one more without asking. */
export function roomOf({ program, layout }: Context): string {
  return program.footprints ? `capacity - ${layout.slots.length}` : "capacity";
}

/** Writes the turns of a search as lookups in a `TurnMemo`. */
export class MemoCode {
  private readonly words: readonly number[];
  private memo: string | undefined;

  /** @param functions For each pid, the function for each value of its counter. */
  constructor(
    private readonly context: Context,
    private readonly footprints: Footprints,
    private readonly functions: readonly (readonly string[])[],
  ) {
    this.words = Array.from({ length: context.layout.words }, (_, word) => word);
  }

  turn(pid: number): string {
    const { program, layout, usesTimeout } = this.context;
    const { words } = this;
    const [lines, masks, credits] = ["lines", "masks", "credits"].map((name) => this.part(name));
    const firstPlace = this.functions.slice(0, pid).flat().length;
    const keys = words.map((word) => `k${word} = S[${word}] & ${masks}[place * ${layout.words} + ${word}]`);
    const hash = words.map((word) => ` + imul(k${word}, ${HASH_FACTORS[word] | 0})`).join("");
    const differences = words.map((word) => ` | ${lines}[line + ${Line.Key + word}] ^ k${word}`).join("");
    const isPaused = `(${credits}[${pid}] = ${credits}[${pid}] + 1 | 0) <= 0`;
    return `const place = ${firstPlace} + ${rawCode(program, layout.slots[pid].counter)};
if (${isPaused}${usesTimeout ? " || timeout !== 0" : ""}) t = act(${pid}, place);
else {
const ${keys.join(", ")};
const line = ((${Math.imul(pid, PID_FACTOR)}${hash} | 0) >>> ${32 - LINE_BITS}) * ${lineWordsFor(layout.words)} | 0;
const facts = ${lines}[line];
if ((facts >> ${Fact.PidShift} ^ ${pid + 1}${differences}) !== 0) t = learn(${pid}, place, line);
else {
const n = next, count = facts >> ${Fact.CountShift} & ${Fact.MaxCount};
${this.append(`${pid}`, lines, `line + ${Line.Key + layout.words}`)}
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
    this.memo ??= this.defineMemo();
    return this.context.program.constant(`${this.memo}.${name}`);
  }

  private defineMemo(): string {
    const { program, layout } = this.context;
    const memo = program.constant(`createMemo(${layout.slots.length}, [${this.masks().join()}])`);
    const call = `${program.constant(`[${this.functions.flat().join(", ")}]`)}[place]()`;
    program.define("act", ["pid", "place"], () => `${refuelled("pid", call)}\nreturn t;`);
    program.define("learn", ["pid", "place", "line"], () => {
      // A turn that fails, or that is too long for the stack, has more to it than its successors.
      const record = `\nif (fuel >= 0 && flags === 0) ${memo}.record(line, pid, place, first, next, t);`;
      return `const first = next, outer = flags;
flags = 0;
${refuelled("pid", call, record)}
flags |= outer;
${memo}.charge(pid);
return t;`;
    });
    program.define("recallMore", ["pid", "line", "count"], () => {
      return `const end = next + count | 0;
if (end > ${roomOf(this.context)}) missFanOut();
let from = ${this.part("lines")}[line + ${Line.MoreChanges}];
for (let n = next + 1 | 0; n < end; n++, from += ${layout.words}) {
${this.append("pid | 0", this.part("pool"), "from")}
}`;
    });
    return memo;
  }

  /** A key includes the counter, so that the pid is all that a line needs besides. */
  private masks(): number[] {
    return this.functions.flatMap((names, pid) =>
      names.flatMap((name) => {
        const masks = this.footprints.of(name);
        for (const [word, mask] of masksOf(this.context.layout.slots[pid].counter)) masks[word] |= mask;
        return masks;
      }),
    );
  }
}
