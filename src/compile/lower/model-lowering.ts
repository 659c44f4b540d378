import { entry } from "../../base/memo";
import { type Expression, isTimeout } from "../../ir/expression";
import type { Obligation } from "../../ir/fair-steps";
import type { ChannelInstance, ProcessInstance } from "../../ir/instance";
import type { Model, ProcessType, Transition } from "../../ir/model";
import {
  actionExpressions,
  processExpressions,
  someExpression,
  systemExpressions,
  visitExpression,
} from "../../ir/traverse";
import type { AmplePlan, AmpleRule } from "../../por/plan";
import {
  assign,
  BLOCKED,
  type Command,
  call,
  END,
  first,
  perform,
  procedure,
  type SourceStep,
  switchCommand,
  type Update,
  when,
} from "../../system/command";
import { lazyCases, once } from "../../system/lazy";
import { Ample, type AmpleSet, type TransitionSystem } from "../../system/system";
import { binary, conditional, constant, equals, not, read, type Term, ZERO } from "../../system/term";
import { ClaimLowering } from "./claim";
import { createScope } from "./creation";
import { Events } from "./events";
import { type Environment, ExpressionLowering, priorityAt } from "./expressions";
import { FairStepLowering } from "./fair-steps";
import { Instances, keyOfBirth, type Place } from "./instances";
import { MonitorLowering } from "./monitor";
import { ProcessLowering } from "./process-lowering";
import { ProcessTable } from "./process-table";

/** Says which stops are deadlocks, given a way to ask where processes are, and the usual answer. */
export type InvalidEnd = (someProcess: (test: (place: Place) => boolean) => Term, usual: Term) => Term;

/** What is asked of a model. */
export interface Purpose {
  readonly claim?: { readonly body: ProcessType; readonly stutter?: boolean };
  readonly invariants?: readonly Expression[];
  readonly labels?: readonly Expression[];
  readonly invalidEnd?: InvalidEnd;
  /** For a claim, and in the place of `labels`: only the runs count that meet these, and the obligations. */
  readonly assumptions?: readonly (readonly [request: Expression, response: Expression])[];
  /** They allow no ample sets. */
  readonly obligations?: readonly Obligation[];
  /** Keep locations exact inside atomic sequences, so that a run can be shown a statement at a time. */
  readonly everyLocation?: boolean;
  /** Have each send mark the length that it gives its queue. */
  readonly marksLengths?: boolean;
}

function featuresOf(expressions: readonly Expression[]): Set<string> {
  const features = new Set<string>();
  for (const expression of expressions) {
    visitExpression(expression, (part) => features.add(part.kind === "system" ? part.value : part.kind));
  }
  return features;
}

export function labelsOf({ labels, assumptions = [] }: Purpose): readonly Expression[] {
  return labels ?? assumptions.flat();
}

/** The state variables for a purpose. Several lowerings, with different ample sets, can share them. */
export function instancesFor(model: Model, purpose: Purpose): Instances {
  const { claim, invariants = [], obligations, everyLocation } = purpose;
  const labels = labelsOf(purpose);
  const own = featuresOf(systemExpressions(model));
  const observed = featuresOf([...invariants, ...labels, ...(claim ? processExpressions(claim.body) : [])]);
  const watchesLocations = ["remoteLabel", "processQuery", "anyProcessAt"].some((feature) => own.has(feature));
  return new Instances(model, {
    claim: claim?.body,
    obligations,
    acceptParity: observed.has("acceptParity"),
    last: own.has("last") || observed.has("last"),
    everyLocation: everyLocation || model.usesPriorities || watchesLocations,
  });
}

/** Promela's semantics, as a transition system. No command is made before something asks for it. */
export class ModelLowering implements Environment {
  readonly table: ProcessTable;
  readonly events: Events;
  readonly monitor: MonitorLowering | undefined;
  readonly fairSteps: FairStepLowering | undefined;
  /** The model declares channels, and none has a buffer. */
  readonly hasOnlyRendezvous: boolean;
  readonly usesTimeout: boolean;
  /** Ends a step of the system. */
  readonly end: Command;
  private readonly mergesSenders: boolean;
  private readonly turns = lazyCases((pid) => this.lowerTurn(pid, false));
  private readonly lateTurns = lazyCases((pid) => this.lowerTurn(pid, true));
  private readonly sources = new Map<ProcessInstance, Map<Transition, SourceStep>>();
  private readonly types = new Map<SourceStep, ProcessType>();
  private readonly sendTargets = new Map<ProcessType, Set<number>>();
  private readonly made = new Map<string, Command>();
  private readonly processes = new Map<string, ProcessLowering>();
  private readonly creations = new Map<string, Update>();
  private readonly questions = new Map<string, Term>();
  /** For a property, `timeout` is true in the states where nobody can move without it. */
  private readonly observedTimeout = once(() => not(this.table.sum((pid) => this.canMove(pid, false))));

  constructor(
    readonly instances: Instances,
    readonly purpose: Purpose,
    private readonly plan?: AmplePlan,
  ) {
    const { model, monitor } = instances;
    const channels = [model.globals, ...model.processTypes.map(({ locals }) => locals)].flatMap(
      (scope) => scope.channels,
    );
    this.table = new ProcessTable(instances);
    this.events = new Events(model);
    this.monitor = monitor && new MonitorLowering(this, monitor);
    this.fairSteps = instances.fairSteps && new FairStepLowering(this, instances.fairSteps);
    this.hasOnlyRendezvous = channels.length > 0 && channels.every(({ capacity }) => capacity === 0);
    this.usesTimeout = systemExpressions(model).some((expression) => someExpression(expression, isTimeout));
    this.mergesSenders = plan !== undefined && channels.some(({ capacity }) => capacity === 0);
    this.end = this.mergesSenders ? this.endAfterSender() : END;
  }

  system(): TransitionSystem {
    const { instances, table, purpose } = this;
    const observer = this.observer();
    const claim = instances.claim && new ClaimLowering(this, instances.claim, this.observedTimeout());
    const round = (timeout: boolean): Command => ({
      kind: "choice",
      options: table.forEachPid((pid) => this.turn(pid, timeout)),
    });
    const someProcess = (test: (place: Place) => boolean): Term =>
      table.sum((pid) => table.atPlace(pid, (place) => constant(Number(test(place)))));
    const isInvalid = ({ process, location }: Place): boolean => !process.type.locations[location].validEnd;
    const invalidEnd = binary(
      "||",
      someProcess(isInvalid),
      binary(
        "&&",
        table.atLocation(instances.monitor, (place) => constant(Number(isInvalid(place)))),
        table.isTaken(0),
      ),
    );
    const { acceptParity } = instances;
    // Even a 0 is assigned, so that it is checked against the bounds.
    const wipe = [...(this.fairSteps?.wipe ?? []), ...(acceptParity ? [assign(acceptParity.hasChanged, ZERO)] : [])];
    const [ofStates, ofSteps] = [purpose.assumptions?.length ?? 0, purpose.obligations?.length ?? 0];
    return {
      variables: instances.variables,
      initial: perform([...wipe, ...this.start()], claim?.creation() ?? END),
      next: instances.model.net
        ? this.firings()
        : perform(wipe, first([round(false), this.usesTimeout ? round(true) : BLOCKED])),
      isNet: instances.model.net !== undefined,
      validEnd: not(purpose.invalidEnd?.(someProcess, invalidEnd) ?? invalidEnd),
      diverged: instances.diverged,
      invariants: (purpose.invariants ?? []).map((invariant) => observer.term(invariant)),
      labels: [
        ...labelsOf(purpose).map((label) => observer.term(label)),
        ...(this.fairSteps?.conditions(this.observedTimeout()) ?? []),
      ],
      assumptions: ofStates + ofSteps > 0 ? { ofStates, ofSteps } : undefined,
      ampleSets: this.plan ? table.forEachPid((pid) => this.ampleSet(pid)) : () => [],
      claim: claim?.claim(purpose.claim?.stutter ?? false),
      eventCount: this.events.count,
    };
  }

  /** Lowers expressions as a property reads them. */
  observer(): ExpressionLowering {
    return new ExpressionLowering(this, undefined, this.observedTimeout());
  }

  /** All steps of the process with this pid, if `timeout` is as given. */
  turn(pid: number, timeout: boolean): Command {
    return (timeout ? this.lateTurns : this.turns)(pid);
  }

  /** The one object that stands for a statement of a process in its commands. */
  sourceOf(process: ProcessInstance, transition: Transition): SourceStep {
    return entry(
      entry(this.sources, process, () => new Map<Transition, SourceStep>()),
      transition,
      () => {
        const source = { pid: process.pid, transition: transition.id };
        this.types.set(source, process.type);
        return source;
      },
    );
  }

  actorOf(source: SourceStep): { pid: number; type: ProcessType; transition: Transition } {
    const type = this.types.get(source);
    if (!type) throw new Error("the statement is of another model");
    return { pid: source.pid, type, transition: type.transitions[source.transition] };
  }

  canMove(pid: number, late: boolean): Term {
    const timeout = late && this.usesTimeout;
    return entry(this.questions, `${pid} ${timeout}`, () => ({
      kind: "enabled",
      command: this.table.byPlace(pid, switchCommand, BLOCKED, ({ process, location }) =>
        call(this.processLowering(process, timeout).unrankedAt(location)),
      ),
    }));
  }

  /** Whether a process with a higher priority can move. */
  isOutranked({ pid }: ProcessInstance, timeout: boolean): Term {
    return entry(this.questions, `outranked ${pid} ${timeout}`, () => {
      const own = priorityAt(this, pid);
      return this.table.sum((other) =>
        other === pid ? ZERO : binary("&&", binary(">", priorityAt(this, other), own), this.canMove(other, timeout)),
      );
    });
  }

  processLowering(process: ProcessInstance, timeout: boolean): ProcessLowering {
    return entry(this.processes, `${process.key} ${timeout}`, () => new ProcessLowering(this, process, timeout));
  }

  /** Offers the message in the temporaries to every process but its sender. */
  receivers(channel: ChannelInstance, timeout: boolean): Command {
    const { table, instances } = this;
    return entry(this.made, `receivers ${channel.ownerKey} ${channel.number} ${timeout}`, () => {
      const options = table.forEachPid((pid) => {
        const accepts = table.byPlace(pid, switchCommand, BLOCKED, ({ process, location }) => {
          // Channels that share a number never exist together.
          const isRival =
            process.key !== channel.ownerKey && process.channels.some(({ number }) => number === channel.number);
          return isRival ? BLOCKED : this.processLowering(process, timeout).acceptance(location, channel);
        });
        return when(equals(read(instances.temporaries.sender), pid), BLOCKED, accepts);
      });
      return call(procedure(() => ({ kind: "choice", options })));
    });
  }

  /** Starts the process that the type's birth variable names, with the priority and arguments in the temporaries. */
  creation(processType: number, timeout: boolean): Update {
    const { instances } = this;
    return entry(this.creations, `${processType} ${timeout}`, () => {
      const passed = (index: number): Term => read(instances.temporaries.values, constant(index));
      const cases = lazyCases((birth) => {
        const process = instances.process(keyOfBirth(processType, birth));
        return this.create(
          process,
          passed(0),
          process.type.parameters.map((_, index) => passed(index + 1)),
          timeout,
        );
      });
      return { kind: "switch", on: read(instances.births[processType]), cases };
    });
  }

  /** With a claim, no rule cuts a cycle: see `AmpleRule`. */
  ruleAt(process: ProcessInstance, location: number): AmpleRule | undefined {
    const rule = this.plan?.get(process.key)?.get(location);
    return rule?.cutsCycle && this.instances.claim ? undefined : rule;
  }

  /** Has `end` merge the sender's next steps too. Only the latest sender is sure to be where its send left it. */
  mergeLater(sender: ProcessInstance, target: number): Update[] {
    if (!this.mergesSenders) return [];
    const merges = this.ruleAt(sender, target)?.cutsCycle === false;
    return [assign(this.instances.lastSender, constant(merges ? sender.pid + 1 : 0))];
  }

  /** A net's one process never leaves its location. Without a test of that, its transitions are the turn's options. */
  private firings(): Command {
    const [process] = this.instances.initial;
    return { kind: "turn", process: 0, next: this.processLowering(process, false).at(process.type.start).body() };
  }

  private lowerTurn(pid: number, timeout: boolean): Command {
    const next = this.table.byPlace(pid, switchCommand, BLOCKED, (place) =>
      !timeout || this.awaitsTimeout(place)
        ? call(this.processLowering(place.process, timeout).at(place.location))
        : BLOCKED,
    );
    return { kind: "turn", process: pid, next };
  }

  private endAfterSender(): Command {
    const { lastSender } = this.instances;
    const merged = procedure(() =>
      switchCommand(read(lastSender), (sender) => {
        if (sender === 0 || sender > this.instances.pidCount) return END;
        const goOn = this.table.byPlace(sender - 1, switchCommand, END, ({ process, location }) =>
          this.followsSend(process.type).has(location)
            ? this.processLowering(process, false).merging(location, END)
            : END,
        );
        return perform([assign(lastSender, ZERO)], goOn);
      }),
    );
    return call(procedure(() => when(read(lastSender), call(merged), END)));
  }

  private followsSend(type: ProcessType): Set<number> {
    return entry(
      this.sendTargets,
      type,
      () => new Set(type.transitions.flatMap(({ action, target }) => (action.kind === "send" ? target : []))),
    );
  }

  /** Whether a step from here that was not executable can become so by `timeout`, its own or a receiver's. */
  private awaitsTimeout({ process: { type }, location }: Place): boolean {
    const isSensitive = (expression: Expression): boolean =>
      someExpression(expression, (part) => isTimeout(part) || part.kind === "processQuery");
    const actions = type.locations[location].levels.flat().map(({ action }) => action);
    return (
      (type.provided !== undefined && isSensitive(type.provided)) ||
      actions.some((action) => action.kind === "send" || actionExpressions(action).some(isSensitive))
    );
  }

  private ampleSet(pid: number): AmpleSet {
    const applies = this.table.atPlace(pid, ({ process, location }) => {
      const rule = this.ruleAt(process, location);
      if (!rule) return ZERO;
      const kind = rule.onCycle && !this.instances.claim ? Ample.WithProviso : Ample.Yes;
      return conditional(this.processLowering(process, false).isAmple(rule), constant(kind), ZERO);
    });
    return { applies, turn: this.turn(pid, false) };
  }

  private create(process: ProcessInstance, priority: Term, values: readonly Term[], timeout = false): Update[] {
    const { instances } = this;
    const rank = instances.priorityOf(process);
    return [
      assign(instances.counterOf(process), constant(instances.codeOf(process, process.type.start))),
      ...(rank ? [assign(rank, priority)] : []),
      ...createScope(
        new ExpressionLowering(this, process, constant(Number(timeout))),
        process.type.locals,
        process,
        values,
      ),
    ];
  }

  private start(): Update[] {
    const { model, bare, last, acceptParity, initial, monitor } = this.instances;
    return [
      ...createScope(new ExpressionLowering(this, undefined, ZERO), model.globals, bare.globals),
      ...[last, acceptParity?.bit].flatMap((variable) => (variable ? assign(variable, ZERO) : [])),
      ...initial.flatMap((process, pid) => this.create(process, constant(model.initialProcesses[pid].priority), [])),
      ...(monitor ? this.create(monitor, ZERO, []) : []),
    ];
  }
}
