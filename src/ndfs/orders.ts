import type { Machine } from "../machine/machine";
import type { Job } from "../search/parallel/round";
import { createSafetyJob, type MachineOrder, type SafetyOrder } from "../search/safety/orders";
import { Hunter, type HuntOrder } from "./hunter";

/** Whatever a worker may be asked to help with. */
export type Order = SafetyOrder | (MachineOrder & HuntOrder);

export function createJob(order: Order, thread: number, machine: Machine): Job {
  return order.kind === "cycles" ? new Hunter(machine, order, thread) : createSafetyJob(order, thread, machine);
}
