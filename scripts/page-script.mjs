import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const [script] = buildSync({
  entryPoints: [fileURLToPath(new URL("../src/report/html/page/main.ts", import.meta.url))],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  write: false,
}).outputFiles;

/** The `define` that gives src/report/html/html.ts the script of the page, for the build and for the tests. */
export const pageScript = { PAGE_SCRIPT: JSON.stringify(script.text) };
