// The entry point of a worker thread.
import { parentPort } from "node:worker_threads";
import { createMachine } from "../machine/runtime";
import { serveSearches } from "../search/parallel/worker";

parentPort?.once("message", serveSearches(createMachine));
