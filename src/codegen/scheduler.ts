import { ClaimClass, NO_MOVER, Status } from "../machine/machine";
import { cycleClasses } from "./claim-classes";
import type { Context } from "./context";
import { createScope, creator, lastingBlock } from "./creation";
import { ExpressionCode } from "./expressions";
import { rawCode, write } from "./fields";
import { layoutOf, type Slot } from "./layout";
import { ProcessCode } from "./process";
import { Block } from "./program";
import { placeSwitch, placeTest, placeValue, processCount } from "./slots";

/**
 * Calls inside atomic sequences between two visits to the flat loop. It bounds the depth of the stack. It also ends
 * merging, so each turn starts with all of it: an ample set's successors must be among those of a full expansion.
 */
const FUEL = 300;
/** A claim's atomic sequences only recurse. */
const CLAIM_FUEL = 2000;
const MAX_UNROLLED_WORDS = 32;

function copyWords(count: number, to: (word: string) => string, from: (word: string) => string): string {
  if (count > MAX_UNROLLED_WORDS) return `for (let i = 0; i < ${count}; i++) ${to("i")} = ${from("i")};`;
  return Array.from({ length: count }, (_, word) => `${to(`${word}`)} = ${from(`${word}`)};`).join("\n");
}

/** Writes the functions that choose who moves, and those that the outside calls. */
export class SchedulerCode {
  private readonly processes = new Map<ProcessCode["process"], ProcessCode>();
  private readonly observer: ExpressionCode;

  constructor(private readonly context: Context) {
    const { system, layout } = context;
    for (const process of [...system.processes, ...(layout.claim ? [layout.claim] : [])]) {
      this.processes.set(process, new ProcessCode(context, process, this.processes));
    }
    this.observer = new ExpressionCode(context, undefined);
  }

  /** Defines the entry points and returns their names. */
  define(asksEnabled: boolean): string[] {
    const { program, options, layout, system } = this.context;
    const load = copyWords(
      layout.words,
      (word) => `S[${word}]`,
      (word) => `states[offset + ${word}]`,
    );
    program.define("fail", ["site", "value"], () => "if (bad === 0) { bad = site; badValue = value; }\nreturn 0;");
    program.define("unfailing", ["holds"], () => "if (bad === 0) return holds;\nbad = 0;\nreturn false;");
    program.define("moveAll", [], () => this.moveAll());
    program.define("moveClaim", [], () => this.moveClaim());
    if (asksEnabled || this.context.observesTimeout || system.model.usesPriorities) this.defineEnabledness();
    if (options.mode === "step") return this.defineStepping();
    this.defineEmitting();
    const expand = (reduced: boolean): string => `${load}\n${this.expand(reduced)}`;
    return [
      program.define("start", [], () => `next = flags = 0;\n${this.start()}\nstatus[0] = flags;\nreturn next;`),
      program.define("expand", ["states", "offset", "first"], () => expand(true)),
      program.define("expandFully", ["states", "offset", "first"], () => expand(false)),
      program.define("classify", ["states", "offset"], () => this.classify()),
      program.define("probe", ["states", "offset"], () => {
        const values = (options.probes ?? []).map(
          (probe, index) => `probes[${index}] = ${this.observer.value(probe)};`,
        );
        return `${load}\n${this.observing(values.join("\n"))}\nstatus[0] = bad === 0 ? 0 : ${Status.RunTimeError};\nbad = 0;\nreturn probes;`;
      }),
    ];
  }

  /** A call of the function for the slot's place. */
  private dispatch(slot: Slot, dry = false): string {
    const names = slot.places.map(
      (place) => (place && this.processes.get(place.process)?.at(place.location, dry)) ?? "nobody",
    );
    this.context.program.define("nobody", [], () => "return 0;");
    if (names.length === 1) return `${names[0]}()`;
    return `${this.context.program.constant(`[${names.join(", ")}]`)}[${rawCode(slot.counter)}]()`;
  }

  private turn(pid: number, call: string): string {
    if (this.context.options.mode === "step") return `t = ${call};`;
    return `mover = ${pid}; fuel = ${FUEL};\nt = ${call};\nif (fuel < 0) resumeDeferred();`;
  }

  /** Gives each process its turn, youngest first as in SPIN; with `timeout` if nobody could move without it. */
  private moveAll(): string {
    const { layout, options, usesTimeout, program } = this.context;
    const round = program.define("moveEach", [], () => {
      const turns = layout.slots.map((slot, pid) => {
        const turn = `${this.turn(pid, this.dispatch(slot))}\nany |= t;`;
        if (!options.fair) return turn;
        return `before = emitted;\n${turn}\nif (emitted !== before) enabled[${pid >> 5}] |= ${1 << pid};`;
      });
      return ["let any = 0, before = 0;", ...turns.reverse(), "return any;"].join("\n");
    });
    if (!usesTimeout) return `return ${round}();`;
    return `if (${round}() !== 0) return 1;\ntimeout = 1;\nt = ${round}();\ntimeout = 0;\nreturn t;`;
  }

  /** Tries processes at random, by a linear congruential sequence, until one moves; after many misses, all of them. */
  private moveSome(): string {
    const cases = this.context.layout.slots.map(
      (slot, pid) => `case ${pid}: if (${this.dispatch(slot)} !== 0) return 1; break;`,
    );
    return `const count = ${processCount(this.context)};
for (let tries = 0; tries < count; tries++) {
draw = (Math.imul(draw, 1664525) + 1013904223) | 0;
switch (((draw >>> 9) * count) >>> 23) {\n${cases.join("\n")}\n}
}
return moveAll();`;
  }

  /** The steps of one process, if a search would merge them. */
  private moveMerged(): string {
    const turns = this.context.layout.slots.map((slot, pid) => {
      const cases = placeSwitch(slot, ({ process, location }) => {
        const code = this.processes.get(process);
        const condition = code?.mergeCondition(location);
        return condition && `if (${condition}) ${code?.at(location)}();`;
      });
      return cases && `if (pid === ${pid}) ${cases}`;
    });
    return turns.filter(Boolean).join("\n");
  }

  private moveClaim(): string {
    const { claim } = this.context.layout;
    if (!claim) return "store();";
    const { slot } = layoutOf(this.context.layout, claim);
    return this.observing(
      `claimFuel = ${CLAIM_FUEL};\nif (${this.claimEnded()}) store();\nelse ${this.dispatch(slot)};`,
    );
  }

  /** Runs a property's code, for which `timeout` is true in the states where nobody can move without it. */
  private observing(code: string): string {
    const { observesTimeout, layout } = this.context;
    if (!observesTimeout || !code) return code;
    const blocked = ["true", ...layout.slots.map((_, pid) => `canMove(${pid}) === 0`)].join(" && ");
    return `const outer = timeout;\ntimeout = 0;\nif (${blocked}) timeout = 1;\n${code}\ntimeout = outer;`;
  }

  private claimEnded(): string {
    const { layout } = this.context;
    const { claim } = layout;
    if (!claim) return "false";
    return placeTest(this.context, layoutOf(layout, claim).slot, ({ location }) => location === claim.type.final);
  }

  private defineEnabledness(): void {
    const { program, layout } = this.context;
    // A process that asks about itself, directly or not, gets "no" rather than an endless recursion.
    const asking = program.constant(`new Uint8Array(${layout.slots.length})`);
    program.define("canMove", ["pid"], () => {
      const cases = layout.slots.map((slot, pid) => `case ${pid}: t = ${this.dispatch(slot, true)}; break;`);
      return `if (${asking}[pid] !== 0) return 0;
const outer = bad;
${asking}[pid] = 1; bad = 0;
switch (pid) {\n${cases.join("\n")}\n}
${asking}[pid] = 0; bad = outer;
return t;`;
    });
    program.define("outranked", ["pid"], () => {
      const priority = (pid: string): string => this.observer.queryCall("priority", pid);
      return `const own = ${priority("pid")};
for (let other = 0; other < ${layout.slots.length}; other++) if (${priority("other")} > own && canMove(other) !== 0) return true;
return false;`;
    });
  }

  private start(): string {
    const { context } = this;
    const { system, layout } = context;
    const block = lastingBlock(context);
    block.add("S.fill(0);");
    createScope(context, block, system.model.globals);
    if (layout.last) write(context, block, layout.last, 0, "0");
    let channelBase = system.globals.channels.length;
    system.model.initialProcesses.forEach(({ processType, priority }, pid) => {
      const process = system.slots[pid].find(
        (p) => p.processType === processType && (p.channels.length === 0 || p.channelBase === channelBase),
      );
      if (!process) throw new Error(`the shape lacks initial process ${pid}`);
      channelBase += process.channels.length;
      block.add(`${creator(context, process)}(${[priority, ...process.type.parameters.map(() => 0)].join(", ")});`);
    });
    for (const observer of [layout.claim, layout.monitor]) if (observer) block.add(`${creator(context, observer)}(1);`);
    block.add(`undo.top = 0;\nmover = ${NO_MOVER};\nif (bad !== 0) error(); else emit();`);
    return block.toString();
  }

  private defineEmitting(): void {
    const { context } = this;
    const { program, layout } = context;
    program.define("error", [], () => `flags |= ${Status.Failed | Status.RunTimeError};\nbad = 0;`);
    const store = (): string => `if (next === capacity) missFanOut();
const at = next * ${layout.words};
${copyWords(
  layout.words,
  (word) => `successors[at + ${word}]`,
  (word) => `S[${word}]`,
)}
movers[next++] = mover;`;
    program.define("store", [], store);
    const meets = context.system.channels.some(({ declaration }) => declaration.capacity === 0);
    const mergeSender =
      "const s = lastSender;\nif (s !== 0) { lastSender = 0; continuations[s](); lastSender = s; return; }\n";
    program.define(
      "emit",
      [],
      () => `${meets && context.options.plan ? mergeSender : ""}emitted++;\n${layout.claim ? "moveClaim();" : store()}`,
    );
    program.define(
      "defer",
      ["continuation"],
      () => "if (merging !== 0) merging = 2;\nelse loops.defer(continuation * 2 + timeout);",
    );
    program.define("resume", ["entry"], () => `fuel = ${FUEL};\ntimeout = entry & 1;\ncontinuations[entry >> 1]();`);
    program.define("resumeDeferred", [], () => {
      const sink = new Block(program);
      sink.open("if (endless)");
      write(context, sink, layout.diverged, 0, "1");
      sink.add("diverging = 1;\nemit();");
      return `const outer = timeout, endless = loops.drain(resume);\ntimeout = outer;\n${sink}`;
    });
  }

  /** Returns from `expand` with one process's steps, if some rule says that they suffice. */
  private ampleTurns(): string[] {
    const turns = this.context.layout.slots.map((slot, pid) => {
      const cases = placeSwitch(slot, ({ process, location }) => {
        const code = this.processes.get(process);
        const ample = code?.ample(location);
        if (!code || !ample) return undefined;
        const proviso = ample.rule.onCycle && !this.context.layout.claim ? Status.NeedsProviso : 0;
        return `if (${ample.condition}) { mover = ${pid}; fuel = ${FUEL}; ${code.at(location)}(); return ${Status.Reduced | proviso}; }`;
      });
      if (!cases) return "";
      const name = this.context.program.define(`ample${pid}`, [], () => `${cases}\nreturn 0;`);
      // A loop that never ends stops everybody, so it is not independent of anybody.
      return `if ((t = ${name}()) !== 0) {
if (fuel < 0) resumeDeferred();
if (emitted !== 0 && diverging === 0) { status[0] = flags | t; return next; }
next = first; emitted = diverging = 0;
}`;
    });
    return turns.filter(Boolean).reverse();
  }

  private expand(reduced: boolean): string {
    const { context, observer } = this;
    const { layout, options } = context;
    const invariants = (options.invariants ?? []).map(
      (invariant, index) =>
        `if (!unfailing(${observer.condition(invariant)})) flags |= ${Status.FirstInvariant << index};`,
    );
    const invalidEnds = layout.slots.map((slot) =>
      placeTest(context, slot, ({ process, location }) => !process.type.locations[location].validEnd),
    );
    const stutter = `{ mover = ${NO_MOVER}; emit(); }`;
    const lines = [
      "next = first; flags = emitted = diverging = 0;",
      ...(options.fair ? layout.slots.flatMap((_, pid) => (pid % 32 === 0 ? [`enabled[${pid >> 5}] = 0;`] : [])) : []),
      this.observing(invariants.join("\n")),
      `if (${this.claimEnded()}) flags |= ${Status.ClaimEnded};`,
      `else if (${rawCode(layout.diverged)} !== 0) ${stutter}`,
      "else {",
      ...(reduced ? this.ampleTurns() : []),
      `if (moveAll() === 0 && (${["false", ...invalidEnds].join(" || ")})) flags |= ${Status.Deadlocked};`,
      ...(options.stutter ? [`if (emitted === 0) ${stutter}`] : []),
      "}",
      "status[0] = flags;\nreturn next;",
    ];
    return lines.join("\n");
  }

  private classify(): string {
    const { layout } = this.context;
    if (!layout.claim) return "return 0;";
    const { slot } = layoutOf(layout, layout.claim);
    const { type } = layout.claim;
    const { mayCycle } = cycleClasses(type);
    const bits = placeValue(this.context, slot, ({ location }) => {
      return (
        (type.locations[location].accept ? ClaimClass.Accepting : 0) | (mayCycle[location] ? ClaimClass.MayCycle : 0)
      );
    });
    return `return ${bits.replace("S[", "states[offset + ")};`;
  }

  private defineStepping(): string[] {
    const { program, options } = this.context;
    program.define("pause", ["continuation"], () => {
      return `report(continuation === 0 ? 0 : continuation * 2 + timeout, actor, partner, channel, values, failure, badValue);
channel = failure = 0; values = NO_VALUES;`;
    });
    program.define("emit", [], () => "pause(0);");
    program.define("store", [], () => "reportClaim();");
    program.define("error", [], () => "failure = bad; bad = 0;\npause(0);");
    return [
      "moveAll",
      "moveClaim",
      program.define("start", [], () => this.start()),
      program.define("moveSome", ["draw"], () => this.moveSome()),
      program.define("moveMerged", ["pid"], () => this.moveMerged()),
      program.define(
        "resume",
        ["entry"],
        () => "timeout = entry & 1;\nt = continuations[entry >> 1]();\ntimeout = 0;\nreturn t;",
      ),
      program.define("probe", [], () => {
        const values = (options.probes ?? []).map(
          (probe) => `(t = ${this.observer.value(probe)}, unfailing(true) ? t : undefined)`,
        );
        return `${this.observing(`const probed = [${values.join(", ")}];`)}\nreturn probed;`;
      }),
    ];
  }
}
