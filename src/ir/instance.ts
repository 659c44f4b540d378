import { elementCount, type ScalarType, type Variable } from "./expression";
import { type Domain, fullDomain } from "./intervals";
import type { ChannelDeclaration, Model, ProcessType, Scope } from "./model";
import { actionTargets } from "./traverse";

/** Assumptions about a model's runs: which processes get which pids, and which values each cell holds. */
export interface Shape {
  readonly processes: readonly ProcessKey[];
  /** By cell name. A cell without an entry may hold any value of its type. */
  readonly domains: ReadonlyMap<string, Domain>;
}

/** One way for a pid to be in use. */
export interface ProcessKey {
  readonly pid: number;
  readonly processType: number;
  /** The number of channels that exist when it is created; 0 if it declares none of its own. */
  readonly channelBase: number;
}

/** A model under a shape: every process and channel that can exist, and every cell of storage that they need. */
export interface System {
  readonly model: Model;
  readonly shape: Shape;
  readonly globals: ScopeInstance;
  readonly processes: readonly ProcessInstance[];
  /** By pid: the processes that can have it. At most one is alive, and only if all lower pids are in use. */
  readonly slots: readonly (readonly ProcessInstance[])[];
  /** Local channels of processes that are never alive together can share a number. */
  readonly channels: readonly ChannelInstance[];
  /** The variables that some statement writes. */
  readonly assigned: ReadonlySet<Variable>;
}

export interface ScopeInstance {
  /** Unique in the system, and the same under every shape. */
  readonly key: string;
  readonly cells: ReadonlyMap<Variable, Cell>;
  /** The channel number in each element of a `chan` variable that is never assigned. Those have no cell. */
  readonly fixedChannels: ReadonlyMap<Variable, readonly number[]>;
  readonly channels: readonly ChannelInstance[];
}

export interface ProcessInstance extends ScopeInstance, ProcessKey {
  readonly type: ProcessType;
}

/** An array of values that share a type and a domain. */
export interface Cell {
  readonly name: string;
  /** The same for all cells that come from one declaration, such as one variable in several processes. */
  readonly declared: string;
  /** Whether those are expected to hold the same values. Channel numbers, and variables that only creation sets, are not. */
  readonly alike: boolean;
  readonly type: ScalarType;
  readonly count: number;
  readonly domain: Domain;
}

export interface ChannelInstance {
  readonly number: number;
  readonly declaration: ChannelDeclaration;
  /** The `key` of the scope that it lives and dies with. */
  readonly ownerKey: string;
  readonly length: Cell;
  /** One cell for each message field, with an element for each message that the length's domain allows. */
  readonly fields: readonly Cell[];
}

export function isRendezvous({ declaration }: ChannelInstance): boolean {
  return declaration.capacity === 0;
}

const GLOBAL_KEY = "global";
const LENGTH_TYPE: ScalarType = { name: "int", bits: 32, signed: true };

export function processKeyName({ pid, processType, channelBase }: ProcessKey): string {
  return `p${pid}t${processType}c${channelBase}`;
}

function assignedVariables(types: readonly ProcessType[]): Set<Variable> {
  const assigned = new Set<Variable>();
  for (const { action } of types.flatMap((type) => type.transitions)) {
    const writes = action.kind === "initialize" ? action.initializers : actionTargets(action);
    for (const { variable } of writes) assigned.add(variable);
  }
  return assigned;
}

function instantiateScope(
  scope: Scope,
  key: string,
  channelBase: number,
  shape: Shape,
  assigned: ReadonlySet<Variable>,
): ScopeInstance {
  const cell = (suffix: string, declared: string, type: ScalarType, count: number, widest = fullDomain(type)): Cell => {
    const name = `${key}.${suffix}`;
    return { name, declared, alike: type.name !== "chan", type, count, domain: shape.domains.get(name) ?? widest };
  };
  const fixedChannels = new Map<Variable, number[]>();
  const channels = scope.channels.map((declaration, index): ChannelInstance => {
    const { variable, element, capacity } = declaration;
    const number = channelBase + index + 1;
    if (!assigned.has(variable)) {
      const numbers = fixedChannels.get(variable) ?? new Array<number>(elementCount(variable)).fill(0);
      numbers[element] = number;
      fixedChannels.set(variable, numbers);
    }
    const length = cell(`c${index}`, `c${variable.id}`, LENGTH_TYPE, 1, { low: 0, high: capacity });
    const room = Math.min(length.domain.high, capacity);
    const fields = declaration.fields.map(({ type }, field) =>
      cell(`c${index}f${field}`, `c${variable.id}f${field}`, type, room),
    );
    return { number, declaration, ownerKey: key, length, fields };
  });
  const cells = new Map<Variable, Cell>();
  for (const variable of scope.variables) {
    if (fixedChannels.has(variable)) continue;
    const suffix = `v${variable.id}`;
    const made = cell(suffix, suffix, variable.type, elementCount(variable));
    cells.set(variable, assigned.has(variable) ? made : { ...made, alike: false });
  }
  return { key, cells, fixedChannels, channels };
}

/** A claim or trace block as a process outside the pid table. */
export function instantiateObserver(type: ProcessType, key: string, shape: Shape): ProcessInstance {
  const scope = instantiateScope(type.locals, key, 0, shape, assignedVariables([type]));
  return { ...scope, type, pid: -1, processType: -1, channelBase: 0 };
}

export function instantiateProcess(
  { model, shape, assigned }: Pick<System, "model" | "shape" | "assigned">,
  key: ProcessKey,
): ProcessInstance {
  const type = model.processTypes[key.processType];
  return { ...key, ...instantiateScope(type.locals, processKeyName(key), key.channelBase, shape, assigned), type };
}

export function buildSystem(model: Model, shape: Shape): System {
  const claims = model.properties.flatMap((property) => (property.kind === "never" ? [property.claim] : []));
  const assigned = assignedVariables([...model.processTypes, ...claims]);
  const globals = instantiateScope(model.globals, GLOBAL_KEY, 0, shape, assigned);
  const processes = shape.processes.map((key) => instantiateProcess({ model, shape, assigned }, key));
  const pidCount = processes.reduce((count, { pid }) => Math.max(count, pid + 1), 0);
  const slots = Array.from({ length: pidCount }, (): ProcessInstance[] => []);
  for (const process of processes) slots[process.pid].push(process);
  const channels = [globals, ...processes].flatMap((scope) => scope.channels);
  return { model, shape, globals, processes, slots, channels, assigned };
}

/** The scope that holds a variable which `process` names. */
export function scopeOf(system: System, process: ProcessInstance | undefined, variable: Variable): ScopeInstance {
  return variable.scope === "local" && process ? process : system.globals;
}
