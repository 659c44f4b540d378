// Builds the command and the library into dist/, or into DIR/dist if a folder is given.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const root = process.argv[2] ?? ".";
const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist, { recursive: true });
if (root !== ".") copyFileSync("package.json", join(root, "package.json"));

await build({
  entryPoints: {
    whorl: "src/cli/bin/whorl.ts",
    "whorl-spin": "src/cli/bin/whorl-spin.ts",
    "warm-up": "src/cli/bin/warm-up.ts",
    command: "src/cli/main.ts",
    index: "src/index.ts",
    "search-thread": "src/node/thread-main.ts",
  },
  outdir: dist,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20",
  minify: !!process.env.MIN,
});

// Between them these have messages, shared variables, invariants, cycles and counterexamples.
const models = ["needham-schroeder", "peterson", "alternating-bit"].map((name) => `models/${name}.pml`);
spawnSync(process.execPath, [join(dist, "warm-up.cjs"), "verify", "--workers", "1", ...models]);
rmSync(join(dist, "warm-up.cjs"));
