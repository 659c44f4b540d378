// The entry point of a thread that helps `whorl test`.
import { parentPort, workerData } from "node:worker_threads";
import { inputPaths } from "../../node/text-file";
import { drain } from "./run";

void drain(workerData, (index, outcome) => {
  parentPort?.postMessage([index, { ...outcome, inputs: [...inputPaths] }]);
  inputPaths.clear();
});
