// The entry point of a thread that runs an engine.
import { RIVALS } from "../verify/rivals";
import { serveInThread } from "./engine-thread";

serveInThread(RIVALS);
