import { defineConfig } from "vitest/config";

export default defineConfig({
  // Without `css`, the style sheet of the HTML page would be imported as an empty text.
  test: { css: true, include: ["test/**/*.test.ts"], testTimeout: 60_000 },
});
