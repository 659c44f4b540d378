import { parentPort } from "node:worker_threads";
import { type StartMessage, serveSearches } from "../../src/search/parallel/worker";
import { portableToy } from "./portable-toy";
import { toyMachine } from "./toy-machine";

parentPort?.once("message", (message: StartMessage & { isStarted: Int32Array }) => {
  message.isStarted[0] = 1;
  serveSearches(({ source }) => toyMachine(portableToy(JSON.parse(source))))(message);
});
