// The entry point of a worker thread.
import { parentPort } from "node:worker_threads";
import { createMachine } from "../machine/runtime";
import { createJob, type Order } from "../ndfs/orders";
import type { Enlistment } from "../search/parallel/round";
import { serveSearch } from "../search/parallel/worker";

parentPort?.once("message", (enlistment: Enlistment<Order>) =>
  serveSearch(enlistment, (order, thread) => createJob(order, thread, createMachine(order.code, order.deadline))),
);
