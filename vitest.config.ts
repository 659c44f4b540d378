import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { pageScript } from "./scripts/page-script.mjs";

export default defineConfig({
  define: pageScript,
  resolve: { alias: { whorl: resolve("src/index.ts") } },
  test: {
    // Without this, the style sheet of the HTML page would be imported as an empty text.
    css: true,
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    maxWorkers: "100%",
    testTimeout: 60_000,
  },
});
