import { parentPort } from "node:worker_threads";
import type { Enlistment } from "../../src/parallel/round";
import { serveSearch } from "../../src/parallel/worker";
import { createJob, type Order } from "../../src/safety/orders";
import { portableToy } from "./portable-toy";
import { toyMachine } from "./toy-machine";

parentPort?.once("message", (enlistment: Enlistment<Order>) =>
  serveSearch(enlistment, (order, thread) =>
    createJob(order, thread, toyMachine(portableToy(JSON.parse(order.code.source)))),
  ),
);
