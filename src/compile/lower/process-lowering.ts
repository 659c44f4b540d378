import { mayBlock } from "../../ir/control-flow";
import { mayFail } from "../../ir/inputs";
import type { ChannelInstance, ProcessInstance } from "../../ir/instance";
import { mayBe } from "../../ir/intervals";
import type { ProcessType, Transition } from "../../ir/model";
import { alternativesIn, offerAt } from "../../ir/offers";
import { ValueAnalysis } from "../../ir/value-analysis";
import type { AmpleRule } from "../../por/plan";
import {
  assign,
  BLOCKED,
  type Command,
  choice,
  fail,
  first,
  type Procedure,
  perform,
  procedure,
  type SourceStep,
  step,
  take,
  type Update,
  when,
} from "../../system/command";
import { type Cases, lazyCases } from "../../system/lazy";
import { binary, constant, joined, not, ONE, read, type Term, unfailing, ZERO } from "../../system/term";
import { lowerAcceptance, lowerReceive, lowerSend } from "./channels";
import { ExpressionLowering } from "./expressions";
import { D_STEP_BLOCKS, NONDETERMINISM } from "./faults";
import type { ModelLowering } from "./model-lowering";
import { lowerOffer, someOffered } from "./offers";
import { eventOf, lowerAction, resetsOf, type Statement } from "./statements";

const MAX_BRIEF_STATEMENTS = 8;

/** A send may be a rendezvous, which its receiver can go on with. */
function isBrief(type: ProcessType, location: number, statements = MAX_BRIEF_STATEMENTS): boolean {
  const [only, other] = type.locations[location].levels.flat();
  if (!only || other || statements === 0 || only.action.kind === "send") return false;
  return !(only.atomic || type.locations[only.target].insideDStep) || isBrief(type, only.target, statements - 1);
}

/** The commands of one process for one value of `timeout`, a location at a time. */
export class ProcessLowering {
  readonly expressions: ExpressionLowering;
  /** The process's steps from a location. */
  readonly at: Cases<Procedure> = lazyCases((location) => {
    const { arrivals, storable } = this.lowering.instances.flowOf(this.process);
    const isShared = arrivals[location] > 1 || storable.has(location);
    return procedure(() => this.steps(location), { isShared, isBrief: isBrief(this.process.type, location) });
  });
  /** The same without regard to priorities, for the question whether it can move. */
  readonly unrankedAt: Cases<Procedure> = lazyCases((location) =>
    procedure(() => this.provided(location, this.options(location))),
  );
  private readonly options: Cases<Command> = lazyCases((location) =>
    lowerOffer(offerAt(this.process.type.locations[location]), (transition) => this.option(transition, location)),
  );
  private readonly analysis: ValueAnalysis;

  constructor(
    private readonly lowering: ModelLowering,
    private readonly process: ProcessInstance,
    private readonly timeout: boolean,
  ) {
    this.expressions = new ExpressionLowering(lowering, process, constant(Number(timeout)));
    this.analysis = new ValueAnalysis(lowering.instances.bare, process);
  }

  /** The receives at the location that take the message which is offered on a rendezvous channel. */
  acceptance(location: number, channel: ChannelInstance): Command {
    const here = this.process.type.locations[location];
    if (here.insideDStep) return BLOCKED;
    const receive = (transition: Transition): Command => this.receive(transition, location, channel);
    const receives = lowerOffer(offerAt(here), receive);
    if (receives === BLOCKED) return BLOCKED;
    return this.provided(location, this.deterministic(location, receive, receives, true), true);
  }

  /** Whether the process, at the location, can take a step with a transition of which the test is true. */
  offers(location: number, test: (transition: Transition, command: Command) => Term): Term {
    const { lowering, process, timeout } = this;
    const here = process.type.locations[location];
    const found = someOffered(offerAt(here), (transition) => this.option(transition, location), test);
    if (found === ZERO || here.insideDStep) return found;
    const isFirst = lowering.instances.model.usesPriorities ? not(lowering.isOutranked(process, timeout)) : ONE;
    return joined("&&", [this.isAllowed, isFirst, found]);
  }

  /** Whether one of these transitions is among those of `acceptance`. */
  accepts(location: number, channel: ChannelInstance, transitions: readonly number[]): Term {
    const found = someOffered(
      offerAt(this.process.type.locations[location]),
      (transition) => this.receive(transition, location, channel),
      ({ id }, command) => (transitions.includes(id) ? { kind: "enabled", command } : ZERO),
    );
    return binary("&&", this.isAllowed, found);
  }

  /** The condition under which the steps from the location are an ample set. */
  isAmple({ condition }: AmpleRule): Term {
    const term = this.expressions.term(condition);
    return mayFail(condition) ? unfailing(term) : term;
  }

  /** Goes on with the location's steps if they are merged there, and otherwise ends the step. */
  merging(location: number, otherwise: Command): Command {
    const rule = this.lowering.ruleAt(this.process, location);
    if (!rule || rule.cutsCycle) return otherwise;
    return when(this.isAmple(rule), { kind: "merge", procedure: this.at(location), otherwise }, otherwise);
  }

  private get isAllowed(): Term {
    const { provided } = this.process.type;
    return provided ? unfailing(this.expressions.term(provided)) : ONE;
  }

  private receive(transition: Transition, location: number, channel: ChannelInstance): Command {
    const { action } = transition;
    if (action.kind !== "receive" || !mayBe(this.analysis.of(action.channel), channel.number)) return BLOCKED;
    return step(
      this.sourceOf(transition),
      lowerAcceptance(this.statement(transition, location), action, channel),
      true,
    );
  }

  private sourceOf(transition: Transition): SourceStep {
    return this.lowering.sourceOf(this.process, transition);
  }

  /** What goes wrong before any statement is tried is laid to the first. */
  private blamingFirst(location: number, command: Command, joins = false): Command {
    const opening = this.process.type.locations[location].levels.flat().at(0);
    return opening ? step(this.sourceOf(opening), command, joins) : BLOCKED;
  }

  private provided(location: number, command: Command, joins = false): Command {
    const { provided } = this.process.type;
    return provided ? this.blamingFirst(location, when(this.expressions.term(provided), command), joins) : command;
  }

  private steps(location: number): Command {
    const { lowering, process } = this;
    const here = process.type.locations[location];
    let command = this.options(location);
    if (here.insideDStep)
      return mayBlock(here) ? first([command, this.blamingFirst(location, fail(D_STEP_BLOCKS))]) : command;
    command = this.deterministic(location, (transition) => this.option(transition, location), command);
    if (lowering.instances.model.usesPriorities)
      command = when(not(lowering.isOutranked(process, this.timeout)), command);
    return this.provided(location, command);
  }

  /** In a `D_proctype`, it is an error if several options of the main sequence are executable. */
  private deterministic(
    location: number,
    optionOf: (transition: Transition) => Command,
    command: Command,
    joins = false,
  ): Command {
    const { deterministic, locations } = this.process.type;
    if (!deterministic) return command;
    const options = (locations[location].levels.at(-1) ?? []).filter(({ isElse }) => !isElse);
    const isOpen = (run: readonly Transition[]): Term => ({ kind: "enabled", command: choice(run.map(optionOf)) });
    const count = joined("+", alternativesIn(options).map(isOpen));
    return when(binary(">", count, ONE), this.blamingFirst(location, fail(NONDETERMINISM), joins), command);
  }

  private option(transition: Transition, location: number): Command {
    const { action } = transition;
    const statement = this.statement(transition, location);
    if (action.kind === "send") return step(this.sourceOf(transition), lowerSend(statement, action));
    return step(
      this.sourceOf(transition),
      action.kind === "receive" ? lowerReceive(statement, action) : lowerAction(statement),
    );
  }

  private statement(transition: Transition, location: number): Statement {
    const { lowering, process, expressions, timeout } = this;
    const { insideDStep } = process.type.locations[location];
    let next: Command | undefined;
    const finish = (updates: readonly Update[]): Command => {
      next ??= this.next(transition);
      return take([...updates, ...this.advance(transition)], next);
    };
    return { lowering, process, expressions, transition, insideDStep, timeout, finish };
  }

  /** What every statement does besides its action. */
  private advance(transition: Transition): Update[] {
    const { lowering, process } = this;
    const { instances } = lowering;
    const { action, target } = transition;
    const updates: Update[] = [{ kind: "mark", event: eventOf({ lowering, process, transition }, "ran") }];
    // A d_step is one step, so all of it sees the previous mover.
    if (instances.last && !process.type.locations[target].insideDStep)
      updates.push(assign(instances.last, constant(process.pid)));
    updates.push(
      ...resetsOf(this.expressions, transition),
      ...(lowering.fairSteps?.onTaking(process, transition) ?? []),
    );
    if (action.kind !== "exit" && instances.flowOf(process).storable.has(target)) {
      updates.push(assign(instances.counterOf(process), constant(instances.codeOf(process, target))));
    }
    return updates;
  }

  /** The step ends, or the process goes on. `timeout` stays true through a d_step, and no further. */
  private next({ action, target, atomic }: Transition): Command {
    const { lowering, process } = this;
    if (action.kind === "exit") return lowering.end;
    if (process.type.locations[target].insideDStep) return this.resumingAt(target, BLOCKED);
    const later = lowering.processLowering(process, false);
    if (!atomic) return later.merging(target, lowering.end);
    const mayLoseControl = lowering.instances.flowOf(process).storable.has(target);
    return later.resumingAt(target, mayLoseControl ? lowering.end : BLOCKED);
  }

  private resumingAt(location: number, otherwise: Command): Command {
    const passing = this.lowering.fairSteps?.onPassing(this.process, location, this.timeout) ?? [];
    const { acceptParity } = this.lowering.instances;
    if (acceptParity && this.process.type.locations[location].accept) {
      const { bit, hasChanged } = acceptParity;
      passing.push(assign(bit, binary("^", read(bit), not(read(hasChanged)))), assign(hasChanged, ONE));
    }
    return perform(passing, { kind: "resume", procedure: this.at(location), otherwise });
  }
}
