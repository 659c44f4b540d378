import { entry } from "../../base/memo";
import { analyseControlFlow, type ControlFlow } from "../../ir/control-flow";
import type { Expression, IntegerType } from "../../ir/expression";
import type { Obligation } from "../../ir/fair-steps";
import {
  buildSystem,
  type Cell,
  type ChannelInstance,
  instantiateObserver,
  instantiateProcess,
  isRendezvous,
  type ProcessInstance,
  type ProcessKey,
  processKeyName,
  type ScopeInstance,
  type Shape,
  type System,
} from "../../ir/instance";
import { type Domain, listedDomain } from "../../ir/intervals";
import { MAX_CHANNELS, type Model, type ProcessType } from "../../ir/model";
import { someExpression } from "../../ir/traverse";
import { type Bounds, type StateVariable, type VariableDeclaration, VariableTable } from "../../system/variable";
import type { FairStepRecord } from "./fair-steps";

/** A process at a location. */
export interface Place {
  readonly process: ProcessInstance;
  readonly location: number;
}

/** The messages of a buffered channel. */
export interface Queue {
  readonly length: StateVariable;
  readonly fields: readonly StateVariable[];
}

/** What the properties need the state to hold. */
export interface StateNeeds {
  readonly claim?: ProcessType;
  readonly last: boolean;
  readonly acceptParity?: boolean;
  readonly obligations?: readonly Obligation[];
  /** Keep each process's location exact inside atomic sequences too. */
  readonly everyLocation: boolean;
}

const INT: IntegerType = { bits: 32, signed: true };
const BIT: IntegerType = { bits: 1, signed: false };
const BYTE: IntegerType = { bits: 8, signed: false };
const NO_ASSUMPTIONS: Shape = { processes: [], domains: new Map() };

/** A `run` starts the process whose pid and first channel make up this number. */
export const BIRTH_STRIDE = MAX_CHANNELS + 1;

export function keyOfBirth(processType: number, birth: number): ProcessKey {
  return { pid: Math.floor(birth / BIRTH_STRIDE), processType, channelBase: birth % BIRTH_STRIDE };
}

function asksAboutProcesses(part: Expression): boolean {
  if (part.kind === "system") return part.value === "processCount";
  return ["remoteLabel", "remoteRead", "anyProcessAt", "processQuery"].includes(part.kind);
}

/**
 * Gives a model's processes their state variables, each when it is first met. A process is one type at one pid with
 * one numbering of its channels, so all three are constants in its commands.
 */
export class Instances {
  readonly variables = new VariableTable();
  /** The model with no process and no assumption. */
  readonly bare: System;
  readonly initial: readonly ProcessInstance[];
  readonly claim: ProcessInstance | undefined;
  readonly monitor: ProcessInstance | undefined;
  readonly last: StateVariable | undefined;
  /** The bit, and whether the step under way has changed it. */
  readonly acceptParity: { readonly bit: StateVariable; readonly hasChanged: StateVariable } | undefined;
  readonly diverged: StateVariable;
  readonly fairSteps: FairStepRecord | undefined;
  /** One more than the pid of the latest sender of a rendezvous, until its next steps have been merged. */
  readonly lastSender: StateVariable;
  /** For each process type: which process a `run` is about to start. Its bounds say which can exist. */
  readonly births: readonly StateVariable[];
  /** `values` holds a message or the arguments of a `run`; `sender` and `event` go with a rendezvous message. */
  readonly temporaries: Readonly<Record<"values" | "sender" | "event" | "position" | "index", StateVariable>>;
  /** No process with a pid from here on has been met. */
  pidCount = 0;
  private readonly processes = new Map<string, ProcessInstance>();
  private readonly byCell = new Map<Cell, StateVariable>();
  private readonly queues = new Map<ChannelInstance, Queue>();
  private readonly byScope = new Map<ScopeInstance, StateVariable[]>();
  private readonly priorities = new Map<ProcessInstance, StateVariable>();
  private readonly counters = new Map<number | ProcessInstance, StateVariable>();
  private readonly places = new Map<number, Map<number, Place>>();
  /** Where each type's locations begin among those of all types; last, how many there are. */
  private readonly firstLocations = [0];
  private readonly common: readonly StateVariable[];

  constructor(
    readonly model: Model,
    private readonly needs: StateNeeds,
  ) {
    const { variables } = this;
    const { processTypes, eventMonitor } = model;
    for (const [index, type] of processTypes.entries())
      this.firstLocations.push(this.firstLocations[index] + type.locations.length);
    this.bare = buildSystem(model, NO_ASSUMPTIONS);
    this.declareScope(this.bare.globals);
    this.last = needs.last ? variables.declare({ name: "last", type: BYTE }) : undefined;
    this.diverged = variables.declare({ name: "diverged", type: BIT });
    this.acceptParity = needs.acceptParity
      ? {
          bit: variables.declare({ name: "acceptParity", type: BIT }),
          hasChanged: variables.declare({ name: "hasAccepted", type: BIT, storage: "scratch" }),
        }
      : undefined;
    const { obligations = [] } = needs;
    const bits = (name: string): StateVariable => variables.declare({ name, type: BIT, count: obligations.length });
    this.fairSteps = obligations.length > 0 ? { obligations, taken: bits("taken"), passed: bits("passed") } : undefined;
    this.lastSender = variables.declare({ name: "lastSender", type: BYTE, storage: "scratch", role: "control" });
    this.temporaries = this.declareTemporaries();
    this.claim = needs.claim && this.declareObserver(needs.claim, "claim");
    this.monitor = eventMonitor && this.declareObserver(eventMonitor.body, "monitor");
    this.common = [...variables.all];
    this.births = processTypes.map((_, index) =>
      variables.declare({ name: `birth${index}`, type: INT, storage: "temporary", role: "control" }),
    );
    let channels = model.globals.channels.length;
    this.initial = model.initialProcesses.map(({ processType }, pid) => {
      const own = processTypes[processType].locals.channels.length;
      channels += own;
      return this.process({ pid, processType, channelBase: own > 0 ? channels - own : 0 });
    });
  }

  process(key: ProcessKey): ProcessInstance {
    return entry(this.processes, processKeyName(key), () => {
      const process = instantiateProcess(this.bare, key);
      const [first, end] = [this.codeOf(process, 0), this.codeOf(process, process.type.locations.length)];
      const presence = { counter: this.counterAt(key.pid), holds: (code: number) => code >= first && code < end };
      const owner = { process: key.pid, instance: process.key, presence };
      this.pidCount = Math.max(this.pidCount, key.pid + 1);
      const own = this.declareScope(process, owner);
      if (this.model.usesPriorities) {
        own.push(this.variables.declare({ name: `${process.key}.priority`, type: BYTE, alike: false, owner }));
        this.priorities.set(process, own[own.length - 1]);
      }
      return process;
    });
  }

  /** Undefined for a variable that a static reduction has dropped. */
  variableOf(cell: Cell | undefined): StateVariable | undefined {
    return cell && this.byCell.get(cell);
  }

  variablesOf(scope: ScopeInstance): readonly StateVariable[] {
    return this.byScope.get(scope) ?? [];
  }

  queueOf(channel: ChannelInstance): Queue {
    const queue = this.queues.get(channel);
    if (!queue) throw new Error("a rendezvous channel has no queue");
    return queue;
  }

  priorityOf(process: ProcessInstance): StateVariable | undefined {
    return this.priorities.get(process);
  }

  /** The variable that says who has the pid and where it is; 0 if the pid is free. */
  counterAt(pid: number): StateVariable {
    return entry(this.counters, pid, () =>
      this.variables.declare({ name: `pid${pid}`, type: INT, role: "control", owner: { process: pid } }),
    );
  }

  counterOf(process: ProcessInstance): StateVariable {
    return this.counters.get(process) ?? this.counterAt(process.pid);
  }

  /** The counter's value for a place. It does not depend on the order in which processes are met. */
  codeOf({ processType, channelBase }: ProcessInstance, location: number): number {
    if (processType < 0) return 1 + location;
    return 1 + channelBase * this.locationCount + this.firstLocations[processType] + location;
  }

  placeOf(pid: number, code: number): Place | undefined {
    if (code === 0) return undefined;
    return entry(
      entry(this.places, pid, () => new Map<number, Place>()),
      code,
      () => {
        const index = (code - 1) % this.locationCount;
        const processType = this.firstLocations.findLastIndex((first) => first <= index);
        const process = this.process({ pid, processType, channelBase: Math.floor((code - 1) / this.locationCount) });
        return { process, location: index - this.firstLocations[processType] };
      },
    );
  }

  flowOf({ type }: ProcessInstance): ControlFlow {
    return analyseControlFlow(this.model, type, this.needs.everyLocation);
  }

  /** The widest bounds within which only the initial processes and these others exist. */
  boundsFor(started: readonly ProcessKey[]): Bounds {
    const processes = [...new Set([...this.initial, ...started.map((key) => this.process(key))])];
    const own = processes.flatMap((process) => this.variablesOf(process));
    const bounds = new Map(
      [...this.common, ...own].map((variable): [StateVariable, Domain] => [variable, variable.domain]),
    );
    const codes = new Map<StateVariable, number[]>();
    const permanent = this.permanentPids();
    for (const process of [...processes, this.claim ?? [], this.monitor ?? []].flat()) {
      const mayBeAbsent = process.pid < 0 ? process === this.monitor : process.pid >= permanent;
      const known = entry(codes, this.counterOf(process), () => (mayBeAbsent ? [0] : []));
      for (const location of this.flowOf(process).storable) known.push(this.codeOf(process, location));
    }
    for (const { pid, processType, channelBase } of started) {
      entry(codes, this.births[processType], () => []).push(pid * BIRTH_STRIDE + channelBase);
    }
    for (const [variable, values] of codes) bounds.set(variable, listedDomain(values));
    return bounds;
  }

  private get locationCount(): number {
    return this.firstLocations[this.firstLocations.length - 1];
  }

  /** Pids below this one are in use in every state, because a process at or above them never ends. */
  private permanentPids(): number {
    // First values are computed while later pids are still free, and some can tell.
    const scopes = [this.model.globals, ...this.initial.map(({ type }) => type.locals)];
    const values = scopes.flatMap(({ initializers }) => initializers.flatMap((initializer) => initializer.values));
    if (values.some((value) => someExpression(value, asksAboutProcesses))) return 0;
    return this.initial.findLastIndex((process) => !this.flowOf(process).storable.has(process.type.final)) + 1;
  }

  private declareScope(scope: ScopeInstance, owner?: StateVariable["owner"]): StateVariable[] {
    const declared: StateVariable[] = [];
    const declare = (cell: Cell, more: Pick<VariableDeclaration, "role" | "lengthIn" | "storage">): StateVariable => {
      // Spreading the two objects is far slower, which tells once there are hundreds of processes.
      const { name, alike, type, count, domain } = cell;
      const { role = type.name === "chan" ? "name" : "data", lengthIn, storage } = more;
      const variable = this.variables.declare({
        name,
        declared: cell.declared,
        alike,
        type,
        count,
        domain,
        role,
        lengthIn,
        storage,
        owner,
      });
      this.byCell.set(cell, variable);
      declared.push(variable);
      return variable;
    };
    for (const channel of scope.channels.filter((one) => !isRendezvous(one))) {
      const length = declare(channel.length, { role: "length" });
      this.queues.set(channel, { length, fields: channel.fields.map((field) => declare(field, { lengthIn: length })) });
    }
    for (const [variable, cell] of scope.cells) {
      const storage = this.model.unstored?.get(variable) ?? "state";
      if (storage !== "dropped") declare(cell, { storage });
    }
    this.byScope.set(scope, declared);
    return declared;
  }

  private declareObserver(type: ProcessType, key: string): ProcessInstance {
    const observer = instantiateObserver(type, key, NO_ASSUMPTIONS);
    this.counters.set(observer, this.variables.declare({ name: key, type: INT, role: "control" }));
    this.declareScope(observer);
    return observer;
  }

  private declareTemporaries(): Instances["temporaries"] {
    const { globals, processTypes } = this.model;
    const channels = [globals, ...processTypes.map(({ locals }) => locals)].flatMap((scope) => scope.channels);
    const most = (numbers: readonly number[]): number => numbers.reduce((a, b) => Math.max(a, b), 1);
    const count = most([
      ...channels.map(({ fields }) => fields.length),
      ...processTypes.map(({ parameters }) => parameters.length + 1),
    ]);
    const declare = (name: string, count = 1): StateVariable =>
      this.variables.declare({ name, type: INT, count, storage: "temporary" });
    const [sender, event, position, index] = ["sender", "event", "position", "index"].map((name) => declare(name));
    return { values: declare("values", count), sender, event, position, index };
  }
}
