import { analyseControlFlow, type ControlFlow } from "../../ir/control-flow";
import type { Expression, ScalarType } from "../../ir/expression";
import {
  type Cell,
  DIVERGED_CELL,
  instantiateObserver,
  type ProcessInstance,
  type ScopeInstance,
  type System,
} from "../../ir/instance";
import type { ProcessType } from "../../ir/model";
import { someExpression } from "../../ir/traverse";
import type { Domain } from "../shape/shape";
import { type Field, type Group, pack, unplacedField, writeRaw } from "./packing";

/** One pid, or the claims, or the trace block. Its counter says who is there and at which location. */
export interface Slot {
  readonly name: string;
  readonly counter: Field;
  /** By value of the counter. Undefined, at 0, means that nobody is there; a slot that is always taken lacks it. */
  readonly places: readonly ({ readonly process: ProcessInstance; readonly location: number } | undefined)[];
}

export interface ProcessLayout {
  readonly slot: Slot;
  readonly flow: ControlFlow;
  /** The counter's value for each storable location. */
  readonly codes: ReadonlyMap<number, number>;
  /** All that is cleared when the process is removed. */
  readonly stored: readonly Field[];
  readonly scratch: readonly Field[];
  readonly priority?: Field;
}

export interface Layout {
  readonly words: number;
  readonly workWords: number;
  /** Every cell but the counters and dropped variables. */
  readonly fields: ReadonlyMap<Cell, Field>;
  readonly slots: readonly Slot[];
  readonly processes: ReadonlyMap<ProcessInstance, ProcessLayout>;
  readonly claims: readonly ProcessInstance[];
  readonly claimSlot?: Slot;
  readonly monitor?: ProcessInstance;
  readonly last?: Field;
  /** Set in the sink that stands for an atomic sequence which never ends. */
  readonly diverged: Field;
}

export interface LayoutNeeds {
  readonly claims: readonly ProcessType[];
  readonly last: boolean;
  /** Number every location, and keep the counters exact inside atomic sequences. */
  readonly everyLocation: boolean;
}

const BYTE: ScalarType = { name: "byte", bits: 8, signed: false };
const COUNTER: ScalarType = { name: "unsigned", bits: 31, signed: false };

function asksAboutProcesses(part: Expression): boolean {
  if (part.kind === "system") return part.value === "processCount";
  return ["remoteLabel", "remoteRead", "anyProcessAt", "processQuery"].includes(part.kind);
}

/** Pids below this one are in use in every state, because a process at or above them never ends. */
function permanentPids(system: System, flowOf: (type: ProcessType) => ControlFlow): number {
  const { globals, initialProcesses, processTypes } = system.model;
  const types = initialProcesses.map(({ processType }) => processTypes[processType]);
  // First values are computed while later pids are still free, and some can tell.
  const initializers = [globals, ...types.map(({ locals }) => locals)].flatMap((scope) => scope.initializers);
  if (initializers.some(({ values }) => values.some((value) => someExpression(value, asksAboutProcesses)))) return 0;
  return types.findLastIndex((type) => !flowOf(type).storable.has(type.final)) + 1;
}

export function layOut(system: System, needs: LayoutNeeds): Layout {
  const { model, shape } = system;
  const fields = new Map<Cell, Field>();
  const processes = new Map<ProcessInstance, ProcessLayout>();
  const groups: Group[] = [];
  const scratchGroups: Group[] = [];
  const flowOf = (type: ProcessType): ControlFlow => analyseControlFlow(model, type, needs.everyLocation);

  function fieldFor(cell: Cell): Field {
    const field = unplacedField(cell);
    fields.set(cell, field);
    return field;
  }

  function byteField(name: string, widest: Domain = { low: 0, high: 255 }): Field {
    return fieldFor({
      name,
      declared: name,
      alike: false,
      type: BYTE,
      count: 1,
      domain: shape.domains.get(name) ?? widest,
    });
  }

  function scopeFields(scope: ScopeInstance): { stored: Field[]; scratch: Field[] } {
    const stored = scope.channels.flatMap((channel) => [channel.length, ...channel.fields].map(fieldFor));
    const scratch: Field[] = [];
    for (const [variable, cell] of scope.cells) {
      const storage = model.unstored?.get(variable);
      if (storage !== "dropped") (storage === "scratch" ? scratch : stored).push(fieldFor(cell));
    }
    return { stored, scratch };
  }

  function slotFor(name: string, candidates: readonly ProcessInstance[], permanent: boolean): Slot {
    const places: Slot["places"][number][] = permanent ? [] : [undefined];
    const codes = candidates.map((process) => {
      const locations = [...flowOf(process.type).storable];
      return new Map(locations.map((location) => [location, places.push({ process, location }) - 1]));
    });
    const domain = { low: 0, high: Math.max(0, places.length - 1) };
    const slot = {
      name,
      places,
      counter: unplacedField({ name, declared: name, alike: false, type: COUNTER, count: 1, domain }),
    };
    const layouts = candidates.map((process, index): ProcessLayout => {
      const { stored, scratch } = scopeFields(process);
      const priority = model.usesPriorities && process.pid >= 0 ? byteField(`${process.key}.priority`) : undefined;
      if (priority) stored.push(priority);
      const layout = { slot, flow: flowOf(process.type), codes: codes[index], stored, scratch, priority };
      processes.set(process, layout);
      return layout;
    });
    groups.push(
      [[slot.counter]],
      layouts.map(({ stored }) => stored),
    );
    scratchGroups.push(layouts.map(({ scratch }) => scratch));
    return slot;
  }

  const globals = scopeFields(system.globals);
  const last = needs.last ? byteField("last") : undefined;
  const diverged = byteField(DIVERGED_CELL, { low: 0, high: 0 });
  groups.push([[...globals.stored, diverged, ...(last ? [last] : [])]]);
  scratchGroups.push([globals.scratch]);

  const claims = needs.claims.map((type, index) => instantiateObserver(type, `claim${index}`, shape));
  const claimSlot = claims.length > 0 ? slotFor("claim", claims, true) : undefined;
  const monitor = model.eventMonitor && instantiateObserver(model.eventMonitor.body, "monitor", shape);
  if (monitor) slotFor("monitor", [monitor], false);
  const permanent = permanentPids(system, flowOf);
  const slots = system.slots.map((candidates, pid) => slotFor(`pid${pid}`, candidates, pid < permanent));

  const words = Math.max(1, pack(groups, 0));
  const workWords = pack(scratchGroups, words);
  return { words, workWords, fields, slots, processes, claims, claimSlot, monitor, last, diverged };
}

/** See `MachineCode`. */
export function valueStartsOf({ words, fields, processes }: Layout): Int32Array {
  const starts = new Int32Array(words).fill(1);
  for (const field of [...fields.values(), ...[...processes.values()].map(({ slot }) => slot.counter)]) {
    if (field.word >= words) continue;
    for (let element = 0; element < field.cell.count; element++) writeRaw(starts, field, element, 1);
  }
  return starts;
}

export function layoutOf(layout: Layout, process: ProcessInstance): ProcessLayout {
  const found = layout.processes.get(process);
  if (!found) throw new Error(`${process.key} has no layout`);
  return found;
}

export function fieldOf(layout: Layout, cell: Cell): Field {
  const found = layout.fields.get(cell);
  if (!found) throw new Error(`${cell.name} has no field`);
  return found;
}
