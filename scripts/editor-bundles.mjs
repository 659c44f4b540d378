// The language server and the playground. Each function writes into `dist`, and gives the files that it has bundled.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { noticesFor } from "./notices.mjs";

/** The first is open when the page is new. */
const EXAMPLES = {
  "needham-schroeder": "Needham–Schroeder: Lowe's attack",
  philosophers: "Dining philosophers: a deadlock",
  "turn-lock": "Taking turns: starvation",
  peterson: "Peterson's lock: weak fairness",
  semaphore: "Semaphore: strong fairness",
  "alternating-bit": "Alternating bit protocol",
  "leader-election": "Leader election on a ring",
  microwave: "Microwave oven: CTL",
  "combination-lock": "Combination lock: a large search",
};

async function forPage(entry) {
  const options = { bundle: true, minify: true, target: "es2023", loader: { ".svg": "dataurl" }, metafile: true };
  const { outputFiles, metafile } = await build({ ...options, entryPoints: [entry], write: false });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

/** What `whorl lsp` and `whorl playground` load. */
export async function buildServers(dist) {
  const { metafile } = await build({
    entryPoints: { lsp: "src/lsp/main.ts", playground: "src/node/playground.ts" },
    outdir: dist,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20",
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

/** One file, so that it works from any host or from a disk. */
export async function buildPlayground(dist) {
  const [worker, script, style] = await Promise.all(
    ["worker.ts", "page/main.ts", "page/style.css"].map((entry) => forPage(`src/playground/${entry}`)),
  );
  const inputs = [...worker.inputs, ...script.inputs];
  const examples = Object.entries(EXAMPLES).map(([model, title]) => ({
    title,
    name: `${model}.pml`,
    text: readFileSync(`models/${model}.pml`, "utf8").replace(/^\/\/ whorl-test:.*\n/gm, ""),
  }));
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const data = JSON.stringify({ version, examples, worker: worker.text }).replaceAll("<", "\\u003c");
  // Only this script runs, and nothing can be fetched or sent. The worker compiles the search that it generates.
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script.text).digest("base64")}' 'unsafe-eval'`,
    "worker-src blob:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const licences = `===== whorl ${version} =====\n\n${readFileSync("LICENSE", "utf8")}\n${noticesFor(inputs)}`;
  writeFileSync(
    join(dist, "playground.html"),
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<title>Whorl playground</title>
<link rel="icon" href="data:image/svg+xml;base64,${readFileSync("src/playground/page/logo.svg", "base64")}">
<style>${style.text}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script id="data" type="application/json">${data}</script>
<script type="module">${script.text}</script>
</body>
</html>
<!--
${licences.replaceAll("-->", "-- >")}
-->
`,
  );
  return inputs;
}
