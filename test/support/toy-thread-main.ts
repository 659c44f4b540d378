import { parentPort } from "node:worker_threads";
import { createJob, type Order } from "../../src/ndfs/orders";
import type { Enlistment } from "../../src/parallel/round";
import { serveSearch } from "../../src/parallel/worker";
import { portableToy, READY_CHANNEL } from "./portable-toy";
import { toyMachine } from "./toy-machine";

parentPort?.once("message", (enlistment: Enlistment<Order>) => {
  const machine = toyMachine(portableToy(JSON.parse(enlistment.order.code.source)));
  new BroadcastChannel(READY_CHANNEL).postMessage("ready");
  serveSearch(enlistment, (order, thread) => createJob(order, thread, machine));
});
