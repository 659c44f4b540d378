// Fills build/ with the extension and the command that the root of the project has built.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { noticesFor } from "../../scripts/notices.mjs";

rmSync("build", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["extension.js"],
  outfile: "build/extension.cjs",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
for (const file of readdirSync("../../dist")) {
  if (file.endsWith(".cjs")) copyFileSync(`../../dist/${file}`, `build/${file}`);
}
const licences = ["../../LICENSE", "../../dist/THIRD-PARTY-NOTICES.txt"].map((path) => readFileSync(path, "utf8"));
writeFileSync("build/LICENSES.txt", [...licences, noticesFor(Object.keys(metafile.inputs))].join("\n\n"));
