import { entry } from "../../base/memo";
import { FUEL } from "../../machine/deferred-steps";
import { NO_MOVER } from "../../machine/machine";
import { BLOCKED, type Command, type CommandOf, call, first, type Procedure } from "../../system/command";
import type { MemoPrinter } from "./memo";
import { Block } from "./program";
import { type Dispatch, keyTest, type Printing, switchCode, TermPrinter } from "./terms";
import { UpdatePrinter } from "./updates";

/** Commands and updates in one function before the rest goes into others: V8 does not optimise huge ones. */
const MAX_INLINED = 96;
const MAX_OPTIONS = 32;

/** Whose commands are printed; or, for "test", only whether they are executable. */
export type Role = "system" | "claim" | "test";

export interface CommandOptions {
  readonly marks: Uint8Array;
  /** Note in `enabled` which processes have a successor. */
  readonly fair: boolean;
  /** Takes the way to print a location's function when it is first reached, and gives its number. */
  readonly postpone?: (print: () => string) => number;
}

/**
 * Prints specialised commands. Their code tries each branch, emits a successor at each end, and leaves `S` as it was.
 * A function returns 1 if its command is executable.
 */
export class CommandPrinter {
  readonly terms: TermPrinter;
  memo: MemoPrinter | undefined;
  /** One more than the highest process whose being enabled is noted. */
  processCount = 0;
  private readonly updates: UpdatePrinter;
  private readonly testedUpdates: UpdatePrinter;
  private readonly continuations = new Map<Procedure, Map<Command, number>>();
  private continuationCount = 0;
  private readonly tables = new Map<string, string>();
  /** The number of switches with several cases around the command being printed. */
  private branching = 0;

  constructor(
    private readonly printing: Printing,
    private readonly options: CommandOptions,
  ) {
    this.terms = new TermPrinter(printing, (command) => this.functionOf(command, "test"));
    this.updates = new UpdatePrinter(printing, this.terms, options.marks);
    this.testedUpdates = new UpdatePrinter(printing, this.terms, undefined);
  }

  /** The name of the function for a command. */
  functionOf(command: Command, role: Role): string {
    const { program } = this.printing;
    const subject = command.kind === "call" ? command.procedure : command;
    return program.define(program.nameOf(role, subject), [], () => {
      const block = new Block(program);
      this.print(block, command.kind === "call" ? command.procedure.body() : command, role, "e");
      const cost = role === "test" ? 0 : program.frameCost;
      return `let e = 0;\n${cost > 0 ? `${fuelOf(role)} -= ${cost};\n` : ""}${block}\nreturn e;`;
    });
  }

  /** Adds the command's code as the last of the block. It sets the variable `result`, if given, to 1 if executable. */
  print(block: Block, command: Command, role: Role, result?: string): void {
    const { program, specialiser } = this.printing;
    const taken = result ? `${result} = 1;` : "";
    const onError = `${taken} ${role === "test" ? "bad = 0;" : "error();"}`;
    const nested = (inner: Command): string => this.code(block.tail(), inner, role, result);
    program.size++;
    switch (command.kind) {
      case "choice":
      case "first":
        this.among(block, command, role, result);
        return;
      case "if": {
        const isFallible = specialiser.mayFail(command.condition);
        const test = this.terms.condition(command.condition);
        const condition = isFallible ? block.bind(test) : test;
        const head = `${isFallible ? `if (bad !== 0) { ${onError} } else ` : ""}if (${condition})`;
        block.add(
          `${head} {\n${nested(command.whenTrue)}\n}${command.whenFalse === BLOCKED ? "" : ` else {\n${nested(command.whenFalse)}\n}`}`,
        );
        return;
      }
      case "switch":
        this.selection(block, command, role, result, onError);
        return;
      case "do":
      case "take":
        if (command.kind === "take" && role === "test") block.add(taken);
        else if (program.size > MAX_INLINED) this.callOf(block, command, role, result);
        else {
          if (command.kind === "take") block.add(taken);
          (role === "test" ? this.testedUpdates : this.updates).print(block, command.updates, onError);
          this.print(block, command.next, role, command.kind === "take" ? undefined : result);
        }
        return;
      case "step":
        this.print(block, command.next, role, result);
        return;
      case "turn":
        if (role === "test") this.print(block, command.next, role, result);
        else this.turn(block, command, result);
        return;
      case "call":
        this.callOf(block, command, role, result);
        return;
      default:
        block.add(taken);
        if (role === "test") return;
        if (command.kind === "end") block.add(role === "claim" ? "store();" : "emit();");
        else if (command.kind === "resume") this.resume(block, command, role);
        else this.merge(block, command);
    }
  }

  /** The functions of a turn by the value of its counter, and the code for that value. */
  locationsOf({ next }: CommandOf<"turn">): { selector: string; commands: readonly Command[] } {
    const { selector, byKey } =
      next.kind === "switch" ? this.terms.dispatch(next) : { selector: "0", byKey: undefined };
    return byKey
      ? { selector, commands: byKey.map((command = BLOCKED) => this.unlessIdle(command)) }
      : { selector: "0", commands: [next] };
  }

  /** A process that only waits for a rendezvous, or for nothing, is not worth a call. */
  private unlessIdle(command: Command): Command {
    return !this.options.postpone && command.kind === "call" && command.procedure.body() === BLOCKED
      ? BLOCKED
      : command;
  }

  private code(block: Block, command: Command, role: Role, result?: string): string {
    this.print(block, command, role, result);
    return block.toString();
  }

  private callOf(block: Block, command: Command, role: Role, result?: string): void {
    block.add(`${result ? `${result} |= ` : ""}${this.functionOf(command, role)}();`);
  }

  private among(block: Block, command: CommandOf<"choice" | "first">, role: Role, result?: string): void {
    const { program } = this.printing;
    const { kind } = command;
    const all = command.options();
    const width = Math.ceil(all.length / MAX_OPTIONS);
    const size = width > 1 ? Math.max(width, MAX_OPTIONS) : 1;
    const stopsEarly = kind === "first" || role === "test";
    const found = stopsEarly && all.length > 1 ? program.freshName() : result;
    if (found !== result) block.add(`let ${found} = 0;`);
    for (let at = 0; at < all.length; at += size) {
      const part = all.slice(at, at + size);
      // Only the last option may leave it to the block to restore the state.
      const inner = at + size >= all.length ? block.tail() : new Block(program);
      if (size === 1) this.print(inner, part[0], role, found);
      else this.callOf(inner, { kind, options: () => part }, role, found);
      block.add(`${stopsEarly && at > 0 ? `if (${found} === 0) ` : ""}{\n${inner}\n}`);
    }
    if (result && found !== result) block.add(`${result} |= ${found};`);
  }

  private selection(
    block: Block,
    command: CommandOf<"switch">,
    role: Role,
    result: string | undefined,
    onError: string,
  ): void {
    let dispatch: Dispatch<Command> = this.terms.dispatch(command);
    const cases = [...dispatch.branches.keys()].filter((branch) => branch !== BLOCKED);
    if (
      dispatch.byKey &&
      (cases.length > MAX_OPTIONS || (cases.length > 2 && cases.every(({ kind }) => kind === "call")))
    ) {
      const commands = dispatch.byKey.map((branch = BLOCKED) => branch);
      block.add(`${result ? `${result} |= ` : ""}${this.tableCall(dispatch.selector, commands, role)};`);
      return;
    }
    if (this.printing.specialiser.mayFail(command.on)) {
      dispatch = { ...dispatch, selector: `${block.bind(dispatch.selector)}` };
      block.open(`if (bad !== 0) { ${onError} } else`);
    }
    const branches = Number(cases.length > 2);
    this.branching += branches;
    block.add(switchCode(dispatch, (branch) => this.code(block.tail(), branch, role, result)));
    this.branching -= branches;
  }

  /** A call of one of the commands' functions. A postponed one is printed when it is first called. */
  private tableCall(selector: string, commands: readonly Command[], role: Role): string {
    const { program } = this.printing;
    const { postpone } = this.options;
    const open = new Set(commands.filter((command) => command !== BLOCKED));
    if (open.size === commands.length && open.size === 1) return `${this.functionOf(commands[0], role)}()`;
    if (!postpone)
      return `${program.constant(`[${commands.map((command) => this.functionOf(command, role)).join(", ")}]`)}[${selector}]()`;
    const key = commands
      .map((command) => program.nameOf(role, command.kind === "call" ? command.procedure : command))
      .join();
    const table = entry(
      this.tables,
      key,
      () => `postponed([${commands.map((command) => postpone(() => this.functionOf(command, role)))}])`,
    );
    return `${program.constant(table)}[${selector}]()`;
  }

  private turn(block: Block, command: CommandOf<"turn">, result?: string): void {
    const { program } = this.printing;
    const { process } = command;
    const { selector, commands } = this.locationsOf(command);
    const isFair = this.options.fair && process !== NO_MOVER;
    if (isFair) this.processCount = Math.max(this.processCount, process + 1);
    const mayAct = keyTest(
      program,
      selector,
      commands.map((one) => one !== BLOCKED),
    );
    if (mayAct === "false") return;
    block.open(`if (${mayAct})`);
    const before = isFair && block.bind("emitted");
    block.add(
      this.memo?.lookUp(command, selector) ?? refuelled(`${process}`, this.tableCall(selector, commands, "system")),
    );
    if (result) block.add(`${result} |= t;`);
    if (before) block.add(`if (emitted !== ${before}) enabled[${process >> 5}] |= ${1 << process};`);
  }

  /** Fuel bounds the recursion: a sequence that outlasts it is set aside, and resumed from a flat loop. */
  private resume(block: Block, { procedure, otherwise }: CommandOf<"resume" | "merge">, role: Role): void {
    const { program } = this.printing;
    // Whether it is inlined must depend on this function alone, so that every printing spends fuel alike.
    if (!procedure.isShared && this.branching === 0 && program.size < MAX_INLINED / 2) {
      this.print(block, first([procedure.body(), otherwise]), role);
      return;
    }
    const whole = first([call(procedure), otherwise]);
    if (procedure.isBrief) {
      this.print(block, whole, role);
      return;
    }
    const number = entry(
      entry(this.continuations, procedure, () => new Map<Command, number>()),
      otherwise,
      () => {
        program.onLoad(`continuations[${this.continuationCount}] = ${this.functionOf(whole, role)};`);
        return this.continuationCount++;
      },
    );
    const defer = role === "claim" ? "deferClaim" : "defer";
    const rest = otherwise === BLOCKED ? ";" : this.code(block.tail(), otherwise, role);
    block.add(
      `if (--${fuelOf(role)} < 0) ${defer}(${number});\nelse if (${this.functionOf(call(procedure), role)}() === 0) {\n${rest}\n}`,
    );
  }

  /** Nothing is set aside under a merge, or an endless loop would be blamed on the wrong state: `defer` notes it instead. */
  private merge(block: Block, { procedure, otherwise }: CommandOf<"resume" | "merge">): void {
    const [before, outer] = [block.bind("emitted"), block.bind("merging")];
    block.add(`merging = ${Merging.Yes};\nif (--fuel >= 0) ${this.functionOf(call(procedure), "system")}();`);
    block.add(
      `if (emitted === ${before} || merging === ${Merging.CutShort}) {\n${this.code(block.tail(), otherwise, "system")}\n}`,
    );
    block.add(`merging = ${outer};`);
  }
}

/** The values of the register `merging`. */
export const Merging = { No: 0, Yes: 1, CutShort: 2 } as const;

function fuelOf(role: Role): string {
  return role === "claim" ? "claimFuel" : "fuel";
}

/** A turn, which leaves the call's result in `t`. `between` runs before what was set aside is resumed. */
export function refuelled(process: string, call: string, between = ""): string {
  return `mover = ${process}; fuel = ${FUEL};\nt = ${call};${between}\nif (fuel < 0) resumeDeferred();`;
}
