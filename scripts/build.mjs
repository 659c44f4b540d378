// Bundles the command into dist/, or into DIR/dist if a folder is given.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const root = process.argv[2] ?? ".";
mkdirSync(root, { recursive: true });
if (root !== ".") copyFileSync("package.json", join(root, "package.json"));
await build({
  entryPoints: { whorl: "src/cli/main.ts", index: "src/index.ts", "search-thread": "src/node/thread-main.ts" },
  outdir: join(root, "dist"),
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20",
});
