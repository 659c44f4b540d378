import type { Machine, MachineCode } from "../../machine/machine";
import { KeyTable } from "../../store/key-table";
import { type LossyMemory, LossyTable } from "../../store/lossy-table";
import { StateStore, type StoreMemory } from "../../store/state-store";
import type { Job } from "../parallel/round";
import { Clerk, type Ring } from "./clerk";
import { Diver, type Lane } from "./diver";
import { Expander } from "./expander";
import { type GraphMemory, Recorder } from "./recorder";

export interface MachineOrder {
  readonly code: MachineCode;
  readonly deadline: number;
}

/** All that a worker needs to help with a search: plain data and shared memory. */
export type SafetyOrder = MachineOrder &
  (
    | {
        readonly kind: "breadth-first";
        readonly store: StoreMemory;
        readonly graph: GraphMemory | undefined;
        readonly relay: Ring | undefined;
        /** One for each thread. */
        readonly tallies: readonly Float64Array[];
      }
    | {
        readonly kind: "depth-first";
        readonly table: LossyMemory;
        readonly variant: number;
        readonly lanes: readonly Lane[];
      }
  );

export function createSafetyJob(order: SafetyOrder, thread: number, machine: Machine): Job {
  const { words } = order.code;
  if (order.kind === "depth-first") {
    return new Diver(machine, new LossyTable(order.table, words, order.variant), order.variant, order.lanes);
  }
  const { roots, nodes, foldedBelow } = order.store;
  const store = new StateStore(words, new KeyTable(roots), new KeyTable(nodes), foldedBelow);
  const recorder = order.graph && new Recorder(machine, order.graph);
  const expander = new Expander(machine, store, recorder, order.tallies[thread], order.tallies.length);
  const clerk = order.relay && new Clerk(order.relay, expander.filer);
  return Object.assign(expander, { assist: () => clerk?.fileAll() ?? false });
}
