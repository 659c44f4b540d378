import { type Excerpt, excerpt } from "../base/diagnostic";
import { type Span, statementPosition, statementSpan } from "../base/span";
import type { Move, Snapshot, Stepper, StepState } from "../compile/stepper/types";
import type { Account } from "../engines/result";
import { mayBlock } from "../ir/control-flow";
import { type Location, MAX_PROCESSES, type Model, type ProcessType, type Property } from "../ir/model";
import { processExpressions } from "../ir/traverse";
import { isValidEnd } from "./choices";
import type { Ending } from "./ending";
import { Inspector } from "./inspect";
import type { Names } from "./names";
import { truthText, watchedText } from "./recorder";
import type { Explanation, NamedValue, Wait } from "./trace";

export function plainExplanation(summary: string): Explanation {
  return { summary, atoms: [], values: [], waiting: [] };
}

/** Says in the model's own terms what is wrong with a run. */
export class Explainer {
  constructor(
    private readonly model: Model,
    private readonly stepper: Stepper,
    private readonly names: Names,
    private readonly isLasso: boolean,
    private readonly ending: Ending,
  ) {}

  explain(check: string | undefined, account?: Account): Explanation {
    const { last } = this.ending;
    const property = this.model.properties.find((candidate) => candidate.check === check);
    if (property) return { ...this.property(property), ...(account && { summary: account.summary }) };
    if (account) return this.accountedFor(account);
    if (check === "assertions" && last?.move.failure) return this.failure(last.move, last.before);
    if (check === "acceptance") return this.acceptance();
    if (check === "deadlock" && this.model.net) return this.deadMarking();
    const unfinished = check === "deadlock" ? this.unfinishedBlock() : undefined;
    if (unfinished) return unfinished;
    const summaries: Record<string, string> = {
      deadlock: "No process can move, and not all of them are at a valid end.",
      progress: "The cycle can repeat for ever without passing a progress label.",
    };
    const summary = summaries[check ?? ""];
    if (summary) return { ...plainExplanation(summary), waiting: this.waiting() };
    return plainExplanation("");
  }

  private deadMarking(): Explanation {
    const { globals } = this.stepper.snapshot(this.ending.state);
    const values = [...globals].flatMap(([{ path }, [tokens]]) =>
      tokens > 0 ? { name: path[0].name, value: String(tokens) } : [],
    );
    return { ...plainExplanation("No transition is enabled."), values };
  }

  private unfinishedBlock(): Explanation | undefined {
    const { monitor, ...system } = this.stepper.snapshot(this.ending.state);
    if (!monitor || !isValidEnd(system)) return undefined;
    const summary = `No process can move, and the ${this.model.eventMonitor?.kind} block is neither at its end nor at an end label.`;
    return {
      ...plainExplanation(summary),
      at: place(monitor.type.locations[monitor.location].span),
      waiting: this.waiting(),
    };
  }

  private failure({ pid, type, transition, failure }: Move, before: StepState): Explanation {
    const summary =
      failure?.kind === "assertion"
        ? `In ${type.name} (pid ${pid}), ${transition.text} fails.`
        : `In ${type.name} (pid ${pid}), ${transition.text} is an error: ${failure?.message}.`;
    const values = this.inspector(this.stepper.snapshot(before), pid).valuesOfActions([transition.action]);
    return { ...plainExplanation(summary), at: place(transition.span), values };
  }

  private property(property: Property): Explanation {
    const inspector = this.inspector(this.stepper.snapshot(this.ending.visible));
    const waiting = this.isLasso ? this.waiting() : [];
    // A formula from the command line is in no file.
    const at = this.model.files.includes(statementSpan(property.span).file) ? place(property.span) : undefined;
    if (property.kind === "never") {
      const summary = `On this run the never claim ${this.claimEnd(property.claim)}.`;
      return { summary, at, atoms: [], values: inspector.valuesOf(processExpressions(property.claim)), waiting };
    }
    const last = this.stepper.probe(this.ending.visible);
    const atoms = property.atoms.map(({ text }, atom): NamedValue => {
      const inCycle = this.ending.atomValues[atom] ?? new Set([last[atom]]);
      if (!this.isLasso) return { name: text, value: truthText(last[atom]) };
      return { name: text, value: inCycle.size > 1 ? "true and false in turn" : `${truthText(last[atom])} for ever` };
    });
    const values = inspector.valuesOf(property.atoms.map(({ expression }) => expression));
    const faulty = this.isLasso ? undefined : property.atoms.find((_, atom) => last[atom] === undefined);
    const summary = faulty
      ? `The run reaches a state where '${faulty.text}' is a run-time error, which violates ${property.text}`
      : `This run refutes ${property.text}`;
    return { summary, at, atoms, values, waiting };
  }

  private accountedFor({ summary, watched = [] }: Account): Explanation {
    const inspector = this.inspector(this.stepper.snapshot(this.ending.visible));
    const read = inspector.valuesOf(watched.map(({ expression }) => expression));
    const last = this.stepper.probe(this.ending.visible);
    const own = watched.map((one, index): NamedValue => ({ name: one.text, value: watchedText(one, last[index]) }));
    const values = [...new Map([...own, ...read].map((value) => [value.name, value])).values()];
    return { summary, atoms: [], values, waiting: this.isLasso ? this.waiting() : [] };
  }

  private claimEnd({ transitions }: ProcessType): string {
    const canAssert = transitions.some(({ action }) => action.kind === "assert");
    if (this.isLasso) return this.ending.moved.size > 0 ? "passes an accept label for ever" : "accepts the last state";
    return canAssert ? "fails an assertion or reaches its end" : "reaches its end";
  }

  private acceptance(): Explanation {
    const standing = this.stepper
      .snapshot(this.ending.visible)
      .processes.map(({ type, location }) => ({ process: type.name, location: type.locations[location] }))
      .find(({ location }) => location.accept);
    const found = this.ending.accepting ?? standing;
    if (!found) return plainExplanation("The cycle passes an accept label.");
    const label = found.location.labels.find((name) => name.startsWith("accept")) ?? "an accept label";
    const summary = `${found.process} ${found === standing ? "stays at" : "keeps passing"} ${label} for ever.`;
    return { ...plainExplanation(summary), at: place(found.location.span), waiting: this.waiting() };
  }

  private waiting(): Wait[] {
    if (this.model.net) return [];
    const state = this.stepper.snapshot(this.ending.state);
    return state.processes.flatMap(({ type, location: number }, pid): Wait[] => {
      if (this.ending.moved.has(pid) || number === type.final) return [];
      const location = type.locations[number];
      const offered = location.levels.flat();
      const { file, line } = statementPosition(offered[0]?.span ?? location.span);
      const options = [...new Set(offered.map((transition) => transition.text))];
      const text = options.join(" or ");
      const inspector = this.inspector(state, pid);
      const status = this.status(pid, location);
      const cause = status === "passed-over" ? undefined : causeOf(state, pid, inspector);
      if (cause !== "provided") inspector.valuesOfActions(offered.map(({ action }) => action));
      const values = inspector.valuesOf(type.provided ? [type.provided] : []);
      return [{ pid, process: type.name, file, line, text, status, options, ...(cause && { cause }), values }];
    });
  }

  private status(pid: number, location: Location): Wait["status"] {
    if (this.ending.enabled.has(pid)) return "passed-over";
    return location.validEnd ? "resting" : "blocked";
  }

  private inspector(state: Snapshot, pid?: number): Inspector {
    return new Inspector(this.model, this.names, state, pid);
  }
}

function causeOf({ processes }: Snapshot, pid: number, inspector: Inspector): Wait["cause"] {
  const { type, location } = processes[pid];
  const offered = type.locations[location].levels.flat();
  const permission = type.provided ? inspector.evaluate(type.provided) : 1;
  if (permission === 0) return "provided";
  if (processes.length === MAX_PROCESSES && offered.some(({ action }) => action.kind === "run")) return "process-limit";
  // Where the clause's value is unknown, a statement that cannot block shows that it is false.
  return permission === undefined && !mayBlock(type.locations[location]) ? "provided" : undefined;
}

function place(span: Span): Excerpt {
  return excerpt(statementSpan(span), "");
}
