import { serveInThread } from "../../src/node/engine-thread";
import { toyRival } from "./toy-rival";

serveInThread([toyRival]);
