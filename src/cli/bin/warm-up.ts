// The build runs this once, as it would the command, to make the code cache.
import { runBundle, saveCodeCache } from "../../node/code-cache";
import { bundlePath } from "../../node/resources";

const bundle = bundlePath("command");
const script = runBundle(bundle);
process.on("exit", () => saveCodeCache(bundle, script));
