import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { pageScript } from "./scripts/page-script.mjs";

export default defineConfig({
  define: pageScript,
  resolve: { alias: { whorl: resolve("src/index.ts") } },
  // Without `css`, the style sheet of the HTML page would be imported as an empty text.
  test: { css: true, include: ["test/**/*.test.ts"], testTimeout: 60_000 },
});
