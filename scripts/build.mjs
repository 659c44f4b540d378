// Builds the command and the library into dist/, or into DIR/dist if a folder is given.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildPlayground, buildServers } from "./editor-bundles.mjs";
import { noticesFor } from "./notices.mjs";
import { pageScript } from "./page-script.mjs";

const root = process.argv[2] ?? ".";
const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });
mkdirSync(join(dist, "types"), { recursive: true });
if (root !== ".") copyFileSync("package.json", join(root, "package.json"));

const { metafile } = await build({
  entryPoints: {
    whorl: "src/cli/bin/whorl.ts",
    "whorl-spin": "src/cli/bin/whorl-spin.ts",
    "warm-up": "src/cli/bin/warm-up.ts",
    command: "src/cli/main.ts",
    index: "src/index.ts",
    "search-thread": "src/node/thread-main.ts",
    "engine-thread": "src/node/engine-main.ts",
    "run-thread": "src/cli/expect/thread-main.ts",
  },
  outdir: dist,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20",
  // Reading the bundle is a good part of a short run. Names stay, for readable stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  external: ["z3-solver"],
  // A script that is run from its code cache has `require` but no `import()`.
  supported: { "dynamic-import": false },
  define: pageScript,
  metafile: true,
});

await build({
  entryPoints: ["src/browser.ts"],
  outfile: join(dist, "browser.mjs"),
  bundle: true,
  platform: "browser",
  format: "esm",
  target: "es2023",
});

// Between them these have messages, shared variables, invariants, cycles, shared code and counterexamples.
const models = ["needham-schroeder", "turn-lock", "leader-election", "alternating-bit"].map(
  (name) => `models/${name}.pml`,
);
const warmUp = spawnSync(process.execPath, [join(dist, "warm-up.cjs"), "verify", ...models], { encoding: "utf8" });
if (!warmUp.stdout.includes("holds")) throw new Error(`the built command does not work:\n${warmUp.stderr}`);
rmSync(join(dist, "warm-up.cjs"));

// The declarations that tsc adds describe a CommonJS bundle.
writeFileSync(join(dist, "types", "package.json"), '{ "type": "commonjs" }\n');

// Most tests build into a folder of their own and need neither the language server nor the playground.
const editorInputs = root === "." ? [...(await buildServers(dist)), ...(await buildPlayground(dist))] : [];
writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), noticesFor([...Object.keys(metafile.inputs), ...editorInputs]));
