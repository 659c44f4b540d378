import { NO_MOVER, Status } from "../../machine/machine";
import type { Slot } from "../layout/layout";
import type { Context } from "./context";
import { createScope, creator, lastingBlock } from "./creation";
import { ExpressionCode } from "./expressions";
import { write } from "./fields";
import { CLAIM_FUEL, refuelled } from "./fuel";
import { MemoCode } from "./memo";
import { ProcessCode } from "./process";
import { type Place, placeCall, placeTest } from "./slots";

/** Writes the functions that choose who moves, which both modes share. */
export class SchedulerCode {
  readonly processes = new Map<ProcessCode["process"], ProcessCode>();
  readonly observer: ExpressionCode;
  private memo: MemoCode | undefined;

  constructor(readonly context: Context) {
    const { system, layout } = context;
    for (const process of [...system.processes, ...layout.claims]) {
      this.processes.set(process, new ProcessCode(context, process, this.processes));
    }
    this.observer = new ExpressionCode(context, undefined);
  }

  define(asksEnabled: boolean): void {
    const { program, system, layout } = this.context;
    const { footprints } = program;
    if (footprints)
      this.memo = new MemoCode(
        this.context,
        footprints,
        layout.slots.map((slot) => this.functionsOf(slot)),
      );
    program.define("fail", ["site", "value"], () => "if (bad === 0) { bad = site; badValue = value; }\nreturn 0;");
    program.define("unfailing", ["holds"], () => "if (bad === 0) return holds;\nbad = 0;\nreturn false;");
    program.define("moveAll", [], () => this.moveAll());
    program.define("moveClaim", [], () => this.moveClaim());
    if (asksEnabled || this.context.observesTimeout || system.model.usesPriorities) this.defineEnabledness();
  }

  /** A call of the function for the slot's place. */
  dispatch(slot: Slot, dry = false): string {
    return placeCall(this.context, slot, this.functionsOf(slot, dry));
  }

  private functionsOf(slot: Slot, dry = false): string[] {
    const nobody = this.context.program.define("nobody", [], () => "return 0;");
    return slot.places.map(
      (place) => (place && this.mayAct(place) && this.processes.get(place.process)?.at(place.location, dry)) || nobody,
    );
  }

  private readonly mayAct = ({ process, location }: Place): boolean =>
    !this.processes.get(process)?.isPassive(location);

  /** Sets `t` to whether the process had a step. Only for functions that are defined last. */
  turn(pid: number): string {
    const { options, layout } = this.context;
    if (this.memo) return this.memo.turn(pid);
    const call = this.dispatch(layout.slots[pid]);
    return options.mode === "step" ? `t = ${call};` : refuelled(`${pid}`, call);
  }

  /** Gives each process its turn, youngest first as in SPIN; with `timeout` if nobody could move without it. */
  private moveAll(): string {
    const { layout, options, usesTimeout, program } = this.context;
    const round = program.defineLast("moveEach", [], () => {
      const turns = layout.slots.map((slot, pid) => {
        const mayAct = placeTest(this.context, slot, this.mayAct);
        const turn = `if (${mayAct}) {\n${this.turn(pid)}\nany |= t;\n}`;
        if (!options.fair) return turn;
        return `before = emitted;\n${turn}\nif (emitted !== before) enabled[${pid >> 5}] |= ${1 << pid};`;
      });
      return ["let any = 0, before = 0;", ...turns.reverse(), "return any;"].join("\n");
    });
    if (!usesTimeout) return `return ${round}();`;
    return `if (${round}() !== 0) return 1;\ntimeout = 1;\nt = ${round}();\ntimeout = 0;\nreturn t;`;
  }

  private moveClaim(): string {
    const { claimSlot } = this.context.layout;
    if (!claimSlot) return "store();";
    const refuel = `claimFuel = ${CLAIM_FUEL};`;
    const resume = this.context.program.define("resumeClaim", ["entry"], () => `${refuel}\ncontinuations[entry]();`);
    return this.observing(`${refuel}
if (${this.claimEnded()}) store();
else ${this.dispatch(claimSlot)};
if (claimFuel < 0 && claimLoops.drain(${resume})) flags |= ${Status.ClaimDiverged};`);
  }

  /** Runs a property's code, for which `timeout` is true in the states where nobody can move without it. */
  observing(code: string): string {
    const { observesTimeout, layout } = this.context;
    if (!observesTimeout || !code) return code;
    const blocked = ["true", ...layout.slots.map((_, pid) => `canMove(${pid}) === 0`)].join(" && ");
    return `const outer = timeout;\ntimeout = 0;\nif (${blocked}) timeout = 1;\n${code}\ntimeout = outer;`;
  }

  claimEnded(): string {
    const { claimSlot } = this.context.layout;
    if (!claimSlot) return "false";
    return placeTest(this.context, claimSlot, ({ process, location }) => location === process.type.final);
  }

  private defineEnabledness(): void {
    const { program, layout } = this.context;
    // A process that asks about itself, through others, gets "no" rather than an endless recursion.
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

  /** The body of a function of `claim`, the index of the claim that is to follow the run. */
  start(): string {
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
    if (layout.claimSlot)
      block.add(`if (bad === 0) [${layout.claims.map((claim) => creator(context, claim)).join(", ")}][claim](1);`);
    if (layout.monitor) block.add(`${creator(context, layout.monitor)}(1);`);
    block.add(`undo.top = 0;\nmover = ${NO_MOVER};\nif (bad !== 0) error(); else emit();`);
    return block.toString();
  }
}
