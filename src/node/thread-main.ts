// The entry point of a worker thread.
import { parentPort } from "node:worker_threads";
import { createMachine } from "../machine/runtime";
import type { Enlistment } from "../parallel/round";
import { serveSearch } from "../parallel/worker";
import { createJob, type Order } from "../safety/orders";

parentPort?.once("message", (enlistment: Enlistment<Order>) =>
  serveSearch(enlistment, (order, thread) => createJob(order, thread, createMachine(order.code, order.deadline))),
);
