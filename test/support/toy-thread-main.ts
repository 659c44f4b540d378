import { parentPort } from "node:worker_threads";
import { createJob, type Order } from "../../src/ndfs/orders";
import type { Enlistment } from "../../src/search/parallel/round";
import { serveSearch } from "../../src/search/parallel/worker";
import { portableToy } from "./portable-toy";
import { toyMachine } from "./toy-machine";

parentPort?.once("message", (enlistment: Enlistment<Order> & { isStarted: Int32Array }) => {
  const machine = toyMachine(portableToy(JSON.parse(enlistment.order.code.source)));
  enlistment.isStarted[0] = 1;
  serveSearch(enlistment, (order, thread) => createJob(order, thread, machine));
});
