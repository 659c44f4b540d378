/** What the page asks of a worker, apart from a verification. Everything that comes back is plain data. */

import type { Diagnostic } from "../base/diagnostic";
import { createStepper } from "../compile/stepper/stepper";
import { Analysis } from "../editor/analysis";
import { type Completion, completionsAt } from "../editor/completion";
import { type Fix, fixesFor } from "../editor/fixes";
import { type Hover, hoverAt } from "../editor/hover";
import { StatementSpans } from "../editor/statements";
import type { Model } from "../ir/model";
import { PAGE_STEPS } from "../report/html/page-data";
import type { Unreached } from "../report/report";
import { isFailure } from "../trace/choices";
import { statementOf } from "../trace/names";
import { Session } from "../trace/simulate/session";
import { type Simulation, simulate } from "../trace/simulate/simulate";
import type { Statement } from "../trace/trace";
import { checkNames } from "../verify/checks";

export interface Source {
  readonly path: string;
  readonly text: string;
  readonly defines: readonly string[];
}

export interface Checked {
  readonly problems: readonly (Diagnostic & { readonly severity: "error" | "warning"; readonly fixes: Fix[] })[];
  /** None if there is an error. */
  readonly checks: readonly string[];
  /** The macros that the model lets the user set, as hints: `FIX`, or `N=…` for one that has a value. */
  readonly switches: readonly string[];
}

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

export type SimulationOrder =
  | { readonly kind: "start"; readonly source: Source }
  | { readonly kind: "take"; readonly move: number }
  | { readonly kind: "random" | "undo"; readonly steps: number };

export interface OfferedMove extends Statement {
  readonly message?: string;
  readonly partner?: Statement;
}

export interface SimulationState {
  readonly simulation: Simulation;
  readonly moves: readonly OfferedMove[];
}

const SEEDS = 1_000_000;

export class Services {
  private latest: { readonly key: string; readonly analysis: Analysis } | undefined;
  private session: Session | undefined;

  check(source: Source): Checked {
    const { loaded, names } = this.analysisOf(source);
    const hasDefault = (name: string): boolean =>
      /^#define \S+ \S/.test(names.written.macros.get(name)?.[0].detail ?? "");
    const graded = (problems: readonly Diagnostic[], severity: "error" | "warning"): Checked["problems"] =>
      problems.map((problem) => ({ ...problem, severity, fixes: fixesFor(problem) }));
    return {
      problems: [
        ...graded(loaded.kind === "refused" ? loaded.errors : [], "error"),
        ...graded(loaded.warnings, "warning"),
      ],
      checks: loaded.kind === "loaded" ? checkNames(loaded.model) : [],
      switches: [...names.written.switches].map((name) => (hasDefault(name) ? `${name}=…` : name)),
    };
  }

  hover(source: Source, offset: number): Hover | undefined {
    return hoverAt(this.analysisOf(source).names, { path: source.path, offset });
  }

  complete(source: Source, offset: number): Completion[] {
    return completionsAt(this.analysisOf(source).names, { path: source.path, offset });
  }

  deadText(source: Source, unreached: readonly Unreached[]): Stretch[] {
    return new StatementSpans(this.modelOf(source)).deadText(unreached).map(({ start, end }) => ({ start, end }));
  }

  simulate(order: SimulationOrder): SimulationState {
    if (order.kind === "start") return this.startSimulation(this.modelOf(order.source));
    const { session } = this;
    if (!session) throw new Error("no simulation has been started");
    if (order.kind === "take") session.take(session.moves()[order.move]);
    else if (order.kind === "undo") session.undo(order.steps);
    else {
      for (let taken = 0; taken < order.steps; taken++) {
        const move = session.randomMove();
        if (move) session.take(move);
      }
    }
    return stateOf(session);
  }

  private startSimulation(model: Model): SimulationState {
    const seed = Math.floor(Math.random() * SEEDS);
    const stepper = createStepper(model);
    const start = stepper.initial();
    this.session = isFailure(start) ? undefined : new Session(model, stepper, start, seed);
    if (this.session) return stateOf(this.session);
    // A run that fails in its initial state prints nothing, so its first result is its last.
    return { simulation: simulate(model, { seed, steps: 0 }).next().value as Simulation, moves: [] };
  }

  private modelOf(source: Source): Model {
    const { loaded } = this.analysisOf(source);
    if (loaded.kind === "refused") throw new Error(loaded.errors[0].message);
    return loaded.model;
  }

  private analysisOf(source: Source): Analysis {
    const { path, text, defines } = source;
    const key = JSON.stringify(source);
    const readFile = (file: string): string | undefined => (file === path ? text : undefined);
    if (this.latest?.key !== key) {
      this.latest = { key, analysis: new Analysis(path, { defines, includeDirectories: [], readFile }) };
    }
    return this.latest.analysis;
  }
}

function stateOf(session: Session): SimulationState {
  const snapshot = session.stepper.snapshot(session.state);
  const moves = session.moves().map((move) => ({
    ...statementOf(move),
    message: move.channel > 0 && move.next ? session.names.message(move.channel, move.values, snapshot) : undefined,
    partner: move.partner && statementOf(move.partner),
  }));
  return { moves, simulation: session.simulation(PAGE_STEPS) };
}
