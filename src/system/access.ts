import type { Command, Procedure, Update } from "./command";
import type { Specialiser } from "./specialise";
import { partsOf, type Term } from "./term";
import { elementsWithin, type StateVariable } from "./variable";

/** The slots that a command may read and may write, by their numbers. */
export interface Access {
  readonly reads: ReadonlySet<number>;
  readonly writes: ReadonlySet<number>;
}

/** Collects what one command touches, short of the procedures that it calls. */
class DirectAccess {
  readonly reads = new Set<number>();
  readonly writes = new Set<number>();
  readonly called = new Set<Procedure>();
  private readonly visited = new Set<Term | Command>();

  constructor(private readonly specialiser: Specialiser) {}

  command(command: Command): void {
    if (this.visited.size === this.visited.add(command).size) return;
    if ("procedure" in command) this.called.add(command.procedure);
    if ("options" in command) for (const option of command.options()) this.command(option);
    if ("updates" in command) for (const update of command.updates) this.update(update);
    if ("next" in command) this.command(command.next);
    if ("otherwise" in command) this.command(command.otherwise);
    if (command.kind === "if") {
      this.term(command.condition);
      this.command(command.whenTrue);
      this.command(command.whenFalse);
    } else if (command.kind === "switch") {
      this.term(command.on);
      for (const branch of this.specialiser.branches(command).keys()) this.command(branch);
    }
  }

  private update(update: Update): void {
    if ("value" in update) this.term(update.value);
    if ("index" in update) this.term(update.index);
    switch (update.kind) {
      case "assign":
        this.touch(this.writes, update.variable, update.index);
        break;
      case "fill":
        this.touch(this.writes, update.variable);
        break;
      case "clear":
        for (const variable of update.variables) this.touch(this.writes, variable);
        break;
      case "insert":
      case "remove":
        this.touch(this.reads, update.variable.lengthIn ?? update.variable);
        this.touch(this.reads, update.variable);
        this.touch(this.writes, update.variable);
        break;
      case "switch":
        this.term(update.on);
        for (const part of [...this.specialiser.branches(update).keys()].flat()) this.update(part);
        break;
      case "assert":
        this.term(update.condition);
        break;
    }
  }

  term(term: Term): void {
    if (term.kind === "constant" || this.visited.size === this.visited.add(term).size) return;
    if (term.kind === "read") this.touch(this.reads, term.variable, term.index);
    if (term.kind === "enabled") this.command(term.command);
    const branches = term.kind === "switch" ? this.specialiser.branches(term).keys() : [];
    for (const part of [...partsOf(term), ...branches]) this.term(part);
  }

  private touch(slots: Set<number>, variable: StateVariable, index?: Term): void {
    if (variable.storage !== "state") return;
    const last = elementsWithin(this.specialiser.bounds, variable) - 1;
    const { min, max } = index ? this.specialiser.valuesOf(index) : { min: 0, max: last };
    for (let element = Math.max(0, min); element <= Math.min(max, last); element++)
      slots.add(variable.firstSlot + element);
  }
}

/** Read and write sets of specialised commands: the dependency matrices of Blom, van de Pol and Weber, 2010. */
export class AccessAnalysis {
  private readonly direct = new Map<Command, DirectAccess>();

  constructor(private readonly specialiser: Specialiser) {}

  /** To the end of the step, through atomic sequences and rendezvous. Only slots of the state are listed. */
  of(command: Command): Access {
    const [reads, writes] = [new Set<number>(), new Set<number>()];
    const reached = new Set([command]);
    for (const part of reached) {
      const own = this.directly(part);
      for (const slot of own.reads) reads.add(slot);
      for (const slot of own.writes) writes.add(slot);
      for (const { body } of own.called) reached.add(body());
    }
    return { reads, writes };
  }

  /** The slots that a term without `enabled` reads. */
  ofTerm(term: Term): ReadonlySet<number> {
    const access = new DirectAccess(this.specialiser);
    access.term(term);
    return access.reads;
  }

  private directly(command: Command): DirectAccess {
    let access = this.direct.get(command);
    if (!access) {
      access = new DirectAccess(this.specialiser);
      access.command(command);
      this.direct.set(command, access);
    }
    return access;
  }
}
