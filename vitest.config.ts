import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { pageScript } from "./scripts/page-script.mjs";

/**
 * These share a process, which spares loading the source for each file. Tests that start programs cannot: the address
 * space of earlier tests' stores makes `spawn` fail.
 */
const IN_PROCESS =
  "test/{base,compile,conformance,ctl,expect,graph,ltl2ba,promela,refine,simplify,soundness,swarm,syntax,system}/*.test.ts";

export default defineConfig({
  define: pageScript,
  resolve: { alias: { whorl: resolve("src/index.ts") } },
  test: {
    // Without this, the style sheet of the HTML page would be imported as an empty text.
    css: true,
    maxWorkers: "100%",
    testTimeout: 60_000,
    projects: [
      { extends: true, test: { name: "shared", include: [IN_PROCESS], isolate: false } },
      {
        extends: true,
        test: {
          name: "isolated",
          include: ["test/**/*.test.ts"],
          exclude: [IN_PROCESS],
          globalSetup: "test/support/build.ts",
        },
      },
    ],
  },
});
