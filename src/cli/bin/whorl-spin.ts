#!/usr/bin/env node
import { runBundle } from "../../node/code-cache";
import { bundlePath } from "../../node/resources";

process.argv.splice(2, 0, "spin");
runBundle(bundlePath("command"));
