import { FUEL } from "../../machine/deferred-steps";
import { ClaimClass, NO_MOVER, Status } from "../../machine/machine";
import { ALL_GROUPS } from "../../machine/stubborn-sets";
import { forEachWord } from "../../machine/unroll";
import type { StubbornPlan } from "../../por/stubborn/plan";
import { assign, type Command, END, perform } from "../../system/command";
import { Ample, type TransitionSystem } from "../../system/system";
import { ONE, read, type Term, unfailing, ZERO } from "../../system/term";
import { type CommandPrinter, Merging } from "./commands";
import { rawCode } from "./fields";
import { Block } from "./program";
import { printStubborn } from "./stubborn";
import type { Printing } from "./terms";

/** A turn that throws leaves all this as it happened to be. */
const RESET = "next = flags = bad = merging = undo.top = 0;\nloops.clear(); claimLoops.clear();\nS.fill(0);";

/** What the proviso asks of stubborn sets. Unless it returns, all successors follow. */
const FOR_GOALS = `expand(states, offset, first);
if ((status[0] & ${Status.NeedsProviso}) === 0) return next;
if (takeStubborn(true) !== ${ALL_GROUPS}) { status[0] = flags | ${Status.Reduced}; return next; }`;

/** Prints the functions of a `Machine`: what `InterpretedMachine` does, for one system and layout. */
export class EntryPointPrinter {
  constructor(
    private readonly printing: Printing,
    private readonly commands: CommandPrinter,
    private readonly system: TransitionSystem,
    private readonly fair: boolean,
    private readonly stubborn?: StubbornPlan,
  ) {}

  /** Returns their names. */
  define(): string[] {
    const { program, layout, specialiser } = this.printing;
    const { system, commands } = this;
    const load = forEachWord(layout.words, (word) => `S[${word}] = states[offset + ${word}];`);
    const start = commands.functionOf(
      specialiser.command({ kind: "turn", process: NO_MOVER, next: system.initial }),
      "system",
    );
    // Together they could make a function too large for V8 to optimise.
    const labelCall = (label: Term): string =>
      `${program.define(program.nameOf("label", label), [], () => `return ${commands.terms.value(specialiser.term(label))};`)}()`;
    const probe = (): string =>
      system.labels.map((label, index) => `probes[${index}] = ${labelCall(label)};`).join("\n");
    this.defineEmitting();
    if (this.stubborn) printStubborn(this.printing, commands, system, this.stubborn);
    return [
      program.define("start", [], () => `${RESET}\n${start}();\nstatus[0] = flags;\nreturn next;`),
      program.define("expand", ["states", "offset", "first"], () => `${load}\n${this.expansion(true)}`),
      program.define(
        "expandFully",
        ["states", "offset", "first"],
        () => `${this.stubborn ? FOR_GOALS : load}\n${this.expansion(false)}`,
      ),
      program.define("classify", ["states", "offset"], () => `return ${this.classification()};`),
      program.define(
        "probe",
        ["states", "offset"],
        () => `${load}\n${probe()}\nstatus[0] = bad === 0 ? 0 : ${Status.RunTimeError};\nbad = 0;\nreturn probes;`,
      ),
    ];
  }

  private condition(term: Term): string {
    return this.commands.terms.condition(this.printing.specialiser.term(term));
  }

  private code(command: Command, role: "system" | "claim", result?: string): string {
    const block = new Block(this.printing.program);
    this.commands.print(block, this.printing.specialiser.command(command), role, result);
    return `{\n${block}\n}`;
  }

  private defineEmitting(): void {
    const { program, layout } = this.printing;
    const { claim, diverged } = this.system;
    const store = `if (next >= ${this.commands.memo?.room ?? "capacity"}) missFanOut();
const at = next * ${layout.words};
${forEachWord(layout.words, (word) => `successors[at + ${word}] = S[${word}];`)}
movers[next++] = mover | 0;`;
    const step = `S.subarray(0, ${layout.stepWords})`;
    program.define("error", [], () => `flags |= ${Status.Failed | Status.RunTimeError};\nbad = 0;`);
    program.define("store", [], () => store);
    program.define("emit", [], () => {
      if (!claim) return `emitted++;\n${store}`;
      return `emitted++;\nclaimFuel = ${FUEL};
if (${this.condition(claim.ended)}) store();
else ${this.code(claim.step, "claim")}
if (claimFuel < 0 && drain(claimLoops)) flags |= ${Status.ClaimDiverged};`;
    });
    program.define(
      "defer",
      ["entry"],
      () => `if (merging !== ${Merging.No}) merging = ${Merging.CutShort};\nelse loops.defer(${step}, entry);`,
    );
    program.define("deferClaim", ["entry"], () => `claimLoops.defer(${step}, entry);`);
    program.define("drain", ["deferred"], () => {
      return `let source;
const isEndless = deferred.drain((state, entry) => {
source ??= S.slice();
S.set(state);
if (deferred === loops) fuel = ${FUEL}; else claimFuel = ${FUEL};
continuations[entry]();
});
if (source) S.set(source);
return isEndless;`;
    });
    program.define(
      "resumeDeferred",
      [],
      () => `if (!drain(loops)) return;\ndiverging = 1;\n${this.code(perform([assign(diverged, ONE)], END), "system")}`,
    );
  }

  /** Each returns from `expand` with one turn's steps, if they suffice. */
  private ampleTurns(): string[] {
    const { specialiser } = this.printing;
    return this.system.ampleSets().flatMap(({ applies, turn }) => {
      const kind = specialiser.term(applies);
      if (kind === ZERO) return [];
      // An ample set is free of the proviso if its cycles pass a full expansion, which a stubborn set need not be.
      const status = this.stubborn
        ? Status.Reduced | Status.NeedsProviso
        : `ample === ${Ample.WithProviso} ? ${Status.Reduced | Status.NeedsProviso} : ${Status.Reduced}`;
      // A loop that never ends stops everybody, so it is not independent of anybody.
      return `if ((ample = ${this.commands.terms.value(kind)}) !== ${Ample.No}) {
${this.code(turn, "system")}
if (emitted !== 0 && diverging === 0) { status[0] = flags | (${status}); return next; }
next = first; emitted = diverging = 0;
}`;
    });
  }

  private stubbornTurns({ tables }: StubbornPlan): string {
    return `if (takeStubborn(false) !== ${ALL_GROUPS} && diverging === 0 && (emitted !== 0${tables.needsKey ? "" : " || !sets.needsProviso"})) {
status[0] = flags | ${Status.Reduced} | (sets.needsProviso ? ${Status.NeedsProviso} : 0);
return next;
}
next = first; emitted = diverging = 0;`;
  }

  private expansion(isReduced: boolean): string {
    const { invariants, claim, diverged, next, validEnd } = this.system;
    const stutter = `{ mover = ${NO_MOVER}; emit(); }`;
    return [
      "let ample = 0, e = 0;\nnext = first; flags = emitted = diverging = 0;",
      this.fair ? "for (let i = 0; i < enabled.length; i++) enabled[i] = 0;" : "",
      ...invariants.map(
        (invariant, index) =>
          `if (!${this.condition(unfailing(invariant))}) flags |= ${Status.FirstInvariant << index};`,
      ),
      `if (${this.condition(claim?.ended ?? ZERO)}) flags |= ${Status.ClaimEnded};`,
      `else if (${this.condition(read(diverged))}) ${stutter}`,
      "else {",
      ...(isReduced ? this.ampleTurns() : []),
      isReduced && this.stubborn ? this.stubbornTurns(this.stubborn) : "",
      `e = ${this.commands.functionOf(this.printing.specialiser.command(next), "system")}();`,
      `if (e === 0 && !${this.condition(validEnd)}) flags |= ${Status.Deadlocked};`,
      claim?.stutters ? `if (emitted === 0) ${stutter}` : "",
      "}",
      "status[0] = flags | 0;\nreturn next;",
    ].join("\n");
  }

  private classification(): string {
    const { claim } = this.system;
    if (!claim) return "0";
    const field = this.commands.terms.fieldOf({ variable: claim.location });
    if (!field.listed) throw new Error("the bounds do not list the claim's locations");
    const classes = field.listed.map(
      (at) => (claim.isAccepting(at) ? ClaimClass.Accepting : 0) | (claim.mayCycle(at) ? ClaimClass.MayCycle : 0),
    );
    return `${this.printing.program.table(classes)}[${rawCode(field, 0, "states[offset + ")}]`;
  }
}
