import type { Variable } from "../../ir/expression";
import { isRendezvous, type ScopeInstance } from "../../ir/instance";
import { differingSlots, type SparseState, type Valuation } from "../../system/valuation";
import type { StateVariable } from "../../system/variable";
import type { Instances } from "../lower/instances";
import type { Snapshot } from "./types";

/** `Array.from` is several times slower, and a trace takes a snapshot at every step. */
function tabulate<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  const items = new Array<Item>(length);
  for (let index = 0; index < length; index++) items[index] = itemAt(index);
  return items;
}

export function valuesOf(state: Valuation, { firstSlot, count }: StateVariable): number[] {
  return tabulate(count, (element) => state.get(firstSlot + element));
}

/** What a snapshot has of one process. */
interface Part {
  readonly process: Snapshot["processes"][number];
  readonly channels: Snapshot["channels"];
}

/** Takes snapshots that share each unchanged process with the one before, so that a long run of many stays cheap. */
export class Snapshots {
  private words: SparseState = new Int32Array();
  private readonly parts: (Part | undefined)[] = [];

  constructor(
    private readonly instances: Instances,
    private readonly state: Valuation,
  ) {}

  /** Of the words, which the valuation must have loaded. */
  take(words: SparseState): Snapshot {
    const { instances, state, parts } = this;
    const { model, bare, monitor, variables } = instances;
    for (const slot of differingSlots(this.words, words)) {
      const { owner } = variables.owners[slot];
      if (owner) parts[owner.process] = undefined;
    }
    this.words = words;
    const processes: Part["process"][] = [];
    const channels = [...this.channelsOf(bare.globals)];
    for (let pid = 0; pid < instances.pidCount; pid++) {
      const part = parts[pid] ?? this.partAt(pid);
      if (!part) break;
      parts[pid] = part;
      processes.push(part.process);
      channels.push(...part.channels);
    }
    const watching = monitor ? state.get(instances.counterOf(monitor).firstSlot) : 0;
    return {
      monitor: monitor && watching !== 0 ? { type: monitor.type, location: watching - 1 } : undefined,
      globals: this.variablesOf(bare.globals, model.globals.variables),
      processes,
      channels,
    };
  }

  private partAt(pid: number): Part | undefined {
    const { instances, state } = this;
    const place = instances.placeOf(pid, state.get(instances.counterAt(pid).firstSlot));
    if (!place) return undefined;
    const { process, location } = place;
    const { type } = process;
    const priority = instances.priorityOf(process);
    const locals = this.variablesOf(process, type.locals.variables);
    return {
      process: { type, location, priority: priority ? state.get(priority.firstSlot) : 1, locals },
      channels: this.channelsOf(process, pid),
    };
  }

  private variablesOf({ cells, fixedChannels }: ScopeInstance, order: readonly Variable[]): Snapshot["globals"] {
    const values = new Map<Variable, readonly number[]>();
    for (const variable of order) {
      const stored = this.instances.variableOf(cells.get(variable));
      values.set(variable, stored ? valuesOf(this.state, stored) : (fixedChannels.get(variable) ?? []));
    }
    return values;
  }

  private channelsOf(scope: ScopeInstance, owner?: number): Snapshot["channels"] {
    const { instances, state } = this;
    return scope.channels.map((channel) => {
      const queue = isRendezvous(channel) ? undefined : instances.queueOf(channel);
      const messages =
        queue &&
        tabulate(state.get(queue.length.firstSlot), (at) =>
          queue.fields.map(({ firstSlot }) => state.get(firstSlot + at)),
        );
      return { declaration: channel.declaration, owner, messages: messages ?? [] };
    });
  }
}
