// Times the language server as an editor meets it. Run `npm run bench:editor`, or add `-- MODEL...` for other models.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "./client";

const LINES = 2000;
const EDITS = 40;

/** Independent copies of a protocol that has macros, inlines, structures and formulas, each with its own names. */
function largeModel(): string {
  const text = readFileSync("models/needham-schroeder.pml", "utf8");
  const shared = /^mtype = .*\n/m.exec(text)?.[0] ?? "";
  const own =
    /\b(Sealed|sent|delivered|(partner|done|knowsNonce|secrecy)[AB]|publicKey|RESPONDER|fromPartner|seal|clear|Alice|Bob|Intruder|choose\w+|agreement)\b/g;
  let model = shared;
  for (let copy = 0; model.split("\n").length < LINES; copy++)
    model += text.replace(shared, "").replace(own, `$&${copy}`);
  return model;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function bench(path: string, text: string): Promise<void> {
  const uri = pathToFileURL(path).href;
  const textDocument = { uri };
  const lines = text.split("\n");
  const times = new Map<string, number[]>();
  const record = async (name: string, work: () => Promise<unknown>): Promise<void> => {
    times.set(name, [...(times.get(name) ?? []), await timed(work)]);
  };
  const client = new Client("dist/whorl.cjs");
  const ask = (method: string, parameters: object): Promise<unknown> =>
    client.connection.sendRequest(`textDocument/${method}`, { textDocument, ...parameters });
  await record("start to first diagnostics", async () => {
    await client.initialize(dirname(path), {});
    await client.open(uri, text);
  });
  const errors = (): number =>
    client.published.get(uri)?.diagnostics.filter(({ severity }) => severity === 1).length ?? 0;
  if (errors() > 0) throw new Error(`${path} has errors`);

  // An unknown name at the end is found only by the last pass, and its removal takes all passes too.
  const slip = "\nbyte added = unknown";
  const end = { line: lines.length - 1, character: lines[lines.length - 1].length };
  const range = { start: end, end: { line: lines.length, character: slip.length } };
  const position = { line: lines.length >> 1, character: 4 };
  for (let edit = 0; edit < EDITS; edit++) {
    const isSlip = edit % 2 === 0;
    await record("edit to diagnostics", () => client.edit(uri, { range, text: isSlip ? slip : "" }));
    if (errors() !== Number(isSlip)) throw new Error(`edit ${edit} gave ${errors()} errors`);
    await record("then semantic tokens", () => ask("semanticTokens/full", {}));
    await record("then completion", () => ask("completion", { position }));
  }
  await client.close();

  console.log(`${path}: ${lines.length} lines`);
  for (const [name, all] of times) {
    const sorted = all.toSorted((a, b) => a - b);
    const [median, worst] = [sorted.length >> 1, sorted.length - 1].map((at) => sorted[at].toFixed(0).padStart(4));
    console.log(`  ${name.padEnd(28)} median ${median} ms   worst ${worst} ms`);
  }
}

const paths = process.argv.slice(2);
if (paths.length === 0) await bench(resolve("models/copies.pml"), largeModel());
for (const path of paths) await bench(resolve(path), readFileSync(path, "utf8"));
