// The entry point of a thread that runs an engine.
import { solvingEngine } from "../engines/smt/decide";
import { RIVALS } from "../verify/rivals";
import { serveInThread } from "./engine-thread";

serveInThread(RIVALS.map((engine) => (engine.name === solvingEngine.name ? solvingEngine : engine)));
