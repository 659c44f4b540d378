#!/usr/bin/env node
import { runBundle } from "../../node/code-cache";
import { bundlePath } from "../../node/resources";

runBundle(bundlePath("command"));
