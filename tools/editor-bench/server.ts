import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Client } from "./client";
import { Times } from "./times";

const LINES = 2000;
const EDITS = 40;
/** Nobody types sooner after opening a file. */
const FIRST_EDIT_AFTER_MILLISECONDS = 1000;

/** Independent copies of a protocol that has macros, inlines, structures and formulas, each with its own names. */
export function largeModel(): string {
  const text = readFileSync("models/needham-schroeder.pml", "utf8");
  const shared = /^mtype = .*\n/m.exec(text)?.[0] ?? "";
  const own =
    /\b(Sealed|sent|delivered|(partner|done|knowsNonce|secrecy)[AB]|publicKey|RESPONDER|fromPartner|seal|clear|Alice|Bob|Intruder|choose\w+|agreement)\b/g;
  let model = shared;
  for (let copy = 0; model.split("\n").length < LINES; copy++)
    model += text.replace(shared, "").replace(own, `$&${copy}`);
  return model;
}

/** Times the language server as an editor meets it. */
export async function benchServer(path: string, text: string): Promise<void> {
  const uri = pathToFileURL(path).href;
  const textDocument = { uri };
  const lines = text.split("\n");
  const times = new Times();
  const client = new Client("dist/whorl.cjs");
  const ask = (method: string, parameters: object): Promise<unknown> =>
    client.connection.sendRequest(`textDocument/${method}`, { textDocument, ...parameters });
  await times.record("start to first diagnostics", async () => {
    await client.initialize(dirname(path), {});
    await client.open(uri, text);
  });
  const errors = (): number =>
    client.published.get(uri)?.diagnostics.filter(({ severity }) => severity === 1).length ?? 0;
  if (errors() > 0) throw new Error(`${path} has errors`);
  await setTimeout(FIRST_EDIT_AFTER_MILLISECONDS);

  // An unknown name at the end is found only by the last pass, and its removal takes all passes too.
  const slip = "\nbyte added = unknown";
  const end = { line: lines.length - 1, character: lines[lines.length - 1].length };
  const range = { start: end, end: { line: lines.length, character: slip.length } };
  const position = { line: lines.length >> 1, character: 4 };
  for (let edit = 0; edit < EDITS; edit++) {
    const isSlip = edit % 2 === 0;
    await times.record("edit to diagnostics", () => client.edit(uri, { range, text: isSlip ? slip : "" }));
    if (errors() !== Number(isSlip)) throw new Error(`edit ${edit} gave ${errors()} errors`);
    await times.record("then semantic tokens", () => ask("semanticTokens/full", {}));
    await times.record("then completion", () => ask("completion", { position }));
  }
  await client.close();

  times.print(`${path}: ${lines.length} lines`);
}
