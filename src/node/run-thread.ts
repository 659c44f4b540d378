// The entry point of a thread that helps `whorl test`.
import { parentPort, workerData } from "node:worker_threads";
import { drain } from "../cli/expect/run";

const controller = new AbortController();
parentPort?.once("message", () => controller.abort());
void drain(workerData, controller.signal, (...done) => parentPort?.postMessage(done)).then(() => parentPort?.unref());
