import type { Diagnostic } from "../../base/diagnostic";
import { DEFAULT_MEMORY } from "../../base/memory";
import { Evidence } from "../../compile/bounds/evidence";
import { Compiler, type CompilerOptions } from "../../compile/compiler";
import { type EventKind, Events } from "../../compile/lower/events";
import type { PromelaSource } from "../../compile/lower/promela-source";
import type { SystemSource } from "../../compile/source";
import type { Model, ProcessType, Transition } from "../../ir/model";
import type { Fairness } from "../../machine/search";
import type { SymmetryOptions } from "../../symmetry/analysis";
import { eventWarnings } from "../events";
import type { ExplicitOptions } from "./options";
import { compilerOptionsOf } from "./settings";
import { SymmetryReview } from "./symmetry";

/** What the searches of one model have found out. */
export class Experience {
  private readonly events: Events;
  /** In shared memory, so that all threads note events together. */
  private readonly marks: Uint8Array;
  private readonly seen = new Evidence();

  constructor(readonly model: Model) {
    this.events = new Events(model);
    this.marks = new Uint8Array(DEFAULT_MEMORY.allocate(this.events.count));
  }

  /** For a simplification of the model. */
  compilerFor(
    source: SystemSource,
    options: ExplicitOptions,
    more: Pick<CompilerOptions, "fair" | "stubborn"> = {},
  ): Compiler {
    return new Compiler(source, { ...compilerOptionsOf(options), marks: this.marks, seen: this.seen, ...more });
  }

  get warnings(): Diagnostic[] {
    return eventWarnings(this.model, (event) => this.marks[event] === 1);
  }

  /** Listings and random runs are of real states, and fairness needs the whole graph. */
  symmetryFor(
    source: PromelaSource,
    property: Omit<SymmetryOptions, "marks">,
    { reduce = true, tuning, listing, randomRuns, store = "exact" }: ExplicitOptions,
    fairness: Fairness = "none",
  ): SymmetryReview | undefined {
    if (!reduce || listing || randomRuns || (fairness !== "none" && store !== "exact")) return undefined;
    return new SymmetryReview(source, { ...property, marks: this.marks }, fairness, tuning?.symmetryFrom);
  }

  /** The transitions to which an event of this kind has happened in some search, or in none. */
  transitionsWith(kind: EventKind, hasHappened: boolean): { type: ProcessType; transition: Transition }[] {
    return this.model.processTypes.flatMap((type, index) =>
      type.transitions
        .filter((transition) => (this.marks[this.events.numberOf(index, transition, kind)] !== 0) === hasHappened)
        .map((transition) => ({ type, transition })),
    );
  }
}
