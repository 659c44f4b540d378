import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import type { CodeLens } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { buildServers } from "../../scripts/editor-bundles.mjs";
import { Client } from "../../tools/editor-bench/client";
import { useSandbox } from "../support/command";

const sandbox = useSandbox();
const dist = join(sandbox.directory, "../dist");
const uriOf = (name) => pathToFileURL(join(sandbox.directory, name)).href;
const nameOf = (uri) => uri.slice(uriOf("").length + 1);
const texts = new Map();
let client: Client;

const CAPABILITIES = {
  textDocument: { codeLens: {} },
  workspace: { codeLens: { refreshSupport: true } },
  window: { showDocument: { support: true } },
};

beforeAll(async () => {
  await buildServers(dist);
  client = new Client(join(dist, "whorl.cjs"));
  await client.initialize(sandbox.directory, CAPABILITIES);
}, 60_000);
afterEach(async () => {
  for (const name of texts.keys()) await notify("textDocument/didClose", { textDocument: { uri: uriOf(name) } });
  texts.clear();
  await configure({ defines: [] });
  expect(client.heard.splice(0).filter(({ method }) => method === "window/logMessage")).toEqual([]);
});
afterAll(async () => expect(await client.close()).toBe(0));

const notify = (method, parameters) => client.connection.sendNotification(method, parameters);
const configure = (whorl) => notify("workspace/didChangeConfiguration", { settings: { whorl } });
const execute = (command) => client.connection.sendRequest("workspace/executeCommand", command);
const documentOf = (name) =>
  TextDocument.create("", "", 0, texts.get(name) ?? readFileSync(join(sandbox.directory, name), "utf8"));

function write(name, text) {
  const isOpen = texts.has(name);
  texts.set(name, text);
  return isOpen ? client.edit(uriOf(name), { text }) : client.open(uriOf(name), text);
}

/** A request at the start of the last `word`. */
function ask(method, name, word = "", more = {}) {
  const position = documentOf(name).positionAt(texts.get(name).lastIndexOf(word));
  const parameters = { textDocument: { uri: uriOf(name) }, position, range: { start: position, end: position } };
  return client.connection.sendRequest(`textDocument/${method}`, { ...parameters, ...more });
}

const shown = ({ uri, range }) => `${nameOf(uri)}:${range.start.line + 1} ${documentOf(nameOf(uri)).getText(range)}`;
const diagnostics = (name) => client.published.get(uriOf(name))?.diagnostics ?? [];
const marks = (name) => diagnostics(name).map(({ range, message }) => `${documentOf(name).getText(range)}: ${message}`);
const errors = () =>
  client.heard.filter(({ method }) => method === "window/showMessage").map(({ parameters }) => parameters.message);
const titles = async (name) => (await ask("codeLens", name)).map(({ command }) => command.title);

/** Waits for the lens, and gives its command. */
async function lens(name, title) {
  let found: CodeLens | undefined;
  await client.until(async () => {
    found = (await ask("codeLens", name)).find(({ command }) => title.test(command.title));
    return found !== undefined;
  });
  return found.command;
}

test("errors come and go with edits, in a file as Windows saves it", async () => {
  await write("a.pml", "\uFEFF/* 😀 */ byte total; init { totl++ }\r\n");
  expect(marks("a.pml")).toEqual(["totl: 'totl' is not declared; did you mean 'total'?"]);
  const [{ title, edit }] = await ask("codeAction", "a.pml", "totl", { context: { diagnostics: [] } });
  expect(title).toBe("Change 'totl' to 'total'");
  const [{ range, newText }] = edit.changes[uriOf("a.pml")];
  await client.edit(uriOf("a.pml"), { range, text: newText });
  expect(marks("a.pml")).toEqual([]);
});

test("an error in an included inline is marked there and at the call, and follows unsaved text", async () => {
  sandbox.write("lib/ops.h", "inline bump() {\n  missing++\n}\n");
  sandbox.write("app/main.pml", "");
  await write("app/main.pml", '#include "../lib/ops.h"\nbyte present;\ninit { bump() }\n');
  await client.until(() => marks("lib/ops.h").length > 0);
  expect(marks("lib/ops.h")).toEqual(["missing: 'missing' is not declared"]);
  expect(marks("app/main.pml")).toEqual(["bump(): in the inline 'bump': 'missing' is not declared"]);
  await write("lib/ops.h", "inline bump() {\n  present++\n}\n");
  await client.until(() => marks("app/main.pml").length === 0);
  expect(marks("lib/ops.h")).toEqual([]);
  expect((await ask("definition", "lib/ops.h", "present")).map(shown)).toEqual(["app/main.pml:2 present"]);
  expect((await ask("definition", "app/main.pml", "ops.h")).map(shown)).toEqual(["lib/ops.h:1 "]);
});

test("a name in a shared file is renamed in every model that includes it, open or not", async () => {
  sandbox.write("shared/defs.pml", "byte level[SIZE];\n");
  sandbox.write("shared/one.pml", '#define SIZE 1\n#include "defs.pml"\ninit { level[0]++ }\n');
  sandbox.write("other/two.pml", '#define SIZE 2\n#include "../shared/defs.pml"\nbit taken;\ninit { level[1]++ }\n');
  sandbox.write("other/apart.pml", "byte level; init { level++ }\n");
  await write("shared/defs.pml", "byte level[SIZE];\n");
  expect(marks("shared/defs.pml")).toEqual([]);
  const places = ["other/two.pml:4 level", "shared/defs.pml:1 level", "shared/one.pml:3 level"];
  const { changes } = await ask("rename", "shared/defs.pml", "level", { newName: "height" });
  const edits = Object.entries(changes).flatMap(([uri, list]) => list.map(({ range }) => shown({ uri, range })));
  expect(edits.sort()).toEqual(places);
  const uses = await ask("references", "shared/defs.pml", "level", { context: { includeDeclaration: false } });
  expect(uses.map(shown).sort()).toEqual([places[0], places[2]]);
  await expect(ask("rename", "shared/defs.pml", "level", { newName: "taken" })).rejects.toThrow("already means");
  await expect(ask("prepareRename", "shared/defs.pml", "byte")).rejects.toThrow("no declared name");
});

test("hover, completion, the outline, colours and lenses work beside an error", async () => {
  const text =
    "#define TWICE(x) (2 * x)\ntypedef S { bit on } // ![a](b)\nS s;\nactive proctype P() {\n  byte i = TWICE(3);\n  if :: s.\n}\nltl p { [] s.on }\n";
  await write("b.pml", text);
  expect(marks("b.pml")).toHaveLength(1);
  expect((await ask("hover", "b.pml", "TWICE")).contents.value).toContain("Expands to\n\n```promela\n(2 * 3)\n```");
  expect((await ask("hover", "b.pml", "S s")).contents.value).toContain("!\\[a\\](b)");
  expect((await ask("completion", "b.pml", "\n}\nltl")).map(({ label }) => label)).toEqual(["on"]);
  const outline = (symbols) => symbols.map(({ name, children }) => [name, ...outline(children)].join(" "));
  expect(outline(await ask("documentSymbol", "b.pml"))).toEqual(["TWICE", "S on", "s", "P i", "p"]);
  const { data } = await ask("semanticTokens/full", "b.pml");
  expect(data.slice(0, 15)).toEqual([0, 8, 5, 9, 1, 0, 6, 1, 2, 1, 0, 8, 1, 2, 0]);
  expect(await titles("b.pml")).toEqual(["▶ Verify all", "▶ Verify"]);
  await execute(await lens("b.pml", /Verify$/));
  expect(errors()).toEqual([expect.stringContaining("cannot be verified yet")]);
});

const RACE = `byte x;
inline test(v) { if :: v > 5 -> x = 9 :: else fi }
active proctype P() {
  x = 1; x = 2;
#ifdef SAFE
  x = 0;
#endif
  test(0); test(7); x = 3;
  if :: x == 0 -> x = 7 :: else fi
}
ltl small { [] (x != 2) }
ltl ends { <> (x == 3) }
`;

test("a lens verifies unsaved text, its counterexample is stepped through, and an edit ends the verdicts", async () => {
  await write("c.pml", RACE);
  expect(await titles("c.pml")).toEqual(["▶ Verify all", "▶ Verify ltl:small", "▶ Verify ltl:ends"]);
  await execute(await lens("c.pml", /Verify all/));
  await execute(await lens("c.pml", /Step through/));
  expect((await titles("c.pml")).filter((title) => /^[✓✗]/.test(title)).map((title) => title.split(" (")[0])).toEqual([
    "✓ assertions holds",
    "✓ deadlock holds",
    "✗ ltl:small is violated",
    "✓ ltl:ends holds",
  ]);
  await execute(await lens("c.pml", /Next/));
  await client.until(() => marks("c.pml").some((mark) => mark.includes("step 2 of")));
  expect(marks("c.pml")).toContainEqual(expect.stringMatching(/^x = 2: ltl:small, step 2 of \d: P: x = 2/));
  const steps = client.heard.filter(({ method }) => method === "whorl/step");
  expect(steps.map(({ parameters }) => shown(parameters.location))).toEqual(["c.pml:4 x = 1", "c.pml:4 x = 2"]);
  expect(client.heard.filter(({ method }) => method === "window/showDocument")).toHaveLength(2);
  expect((await ask("hover", "c.pml", "x")).contents.value).toContain("After step 2\n\n```promela\nx = 2\n");
  expect((await ask("inlayHint", "c.pml"))[0]).toMatchObject({
    position: { line: 3 },
    label: expect.stringContaining("P: x = 2"),
  });
  // `x = 9` is reached at one use of the inline, and so is not dimmed.
  const dimmed = diagnostics("c.pml").filter(({ tags }) => tags?.includes(1));
  expect(dimmed.map(({ range }) => documentOf("c.pml").getText(range))).toEqual(["x == 0", "x = 7"]);

  await write("c.pml", RACE.replace("x = 3", "x = 4"));
  expect(marks("c.pml")).toEqual([]);
  expect(await titles("c.pml")).toEqual(["▶ Verify all", "▶ Verify ltl:small", "▶ Verify ltl:ends"]);
  expect(client.heard.findLast(({ method }) => method === "whorl/step").parameters.location).toBeNull();
});

test("settings reach the verification, and no verdict outlives them or an included file on disk", async () => {
  sandbox.write("inc/spin.h", "active proctype Busy() { do :: skip od }\n");
  await configure({ defines: ["GOAL=1"], includeDirectories: ["inc"], fairness: "weak" });
  await write("d.pml", '#include "spin.h"\nbit x;\ninit { x = 1 }\nltl done { <> (x == GOAL) }\n');
  await execute(await lens("d.pml", /Verify ltl:done/));
  expect((await lens("d.pml", /^[✓✗?]/)).title).toMatch(/^✓ ltl:done holds/);
  sandbox.write("inc/spin.h", "active proctype Busy() { atomic { do :: skip od } }\n");
  expect(await titles("d.pml")).toEqual(["▶ Verify all (-D GOAL=1 --fair weak)", "▶ Verify ltl:done"]);
  await configure({ fairness: "some" });
  await client.until(() => errors().length > 0);
  expect(errors()).toEqual(["Whorl's settings are not used: fairness must be one of none, weak, strong."]);
});

test("an endless search leaves the server free, and is inconclusive once stopped", async () => {
  await write(
    "e.pml",
    "int a, b;\ninit { do :: a = a * 1103515245 + b :: b = b * a + 1 od }\nltl p { [] (a != 7 || b != 7 || a * b == 49) }\n",
  );
  await execute(await lens("e.pml", /Verify ltl:p/));
  const stop = await lens("e.pml", /Stop \(verifying: [\d,]+ states/);
  expect((await ask("hover", "e.pml", "a *")).contents.value).toContain("int a");
  await execute(stop);
  expect((await lens("e.pml", /^[✓✗?]/)).title).toBe("? ltl:p is inconclusive: the search was cancelled");
});

test("an editor without lenses gets them as actions, and verdicts as diagnostics", async () => {
  const plain = new Client(join(dist, "whorl.cjs"));
  const uri = "untitled:Untitled-1";
  await plain.initialize(sandbox.directory, {});
  await plain.open(uri, "bit x;\ninit { x = 1 }\nltl p { <> x }\n");
  const start = { line: 2, character: 0 };
  const request = { textDocument: { uri }, range: { start, end: start }, context: { diagnostics: [] } };
  const actions = await plain.connection.sendRequest("textDocument/codeAction", request);
  expect(actions.map(({ title }) => title)).toEqual(["▶ Verify all", "▶ Verify ltl:p"]);
  await plain.connection.sendRequest("workspace/executeCommand", actions[1]);
  await plain.until(() => plain.published.get(uri).diagnostics.length > 0);
  expect(plain.published.get(uri).diagnostics).toMatchObject([
    { range: { start }, message: expect.stringContaining("ltl:p holds") },
  ]);
  await plain.close();
});

test("whorl playground serves its page on this machine only, or writes it", async () => {
  writeFileSync(join(dist, "playground.html"), "<title>é</title>");
  const server = spawn(process.execPath, [join(dist, "whorl.cjs"), "playground", "--port", "0"]);
  try {
    const [address, port] = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(`${await once(server.stdout, "data")}`);
    expect(sandbox.run("whorl playground --html site/index.html").status).toBe(0);
    expect(readFileSync(join(sandbox.directory, "site/index.html"), "utf8")).toBe("<title>é</title>");
    expect(await (await fetch(address)).text()).toBe("<title>é</title>");
    expect((await fetch(`${address}whorl.cjs`)).status).toBe(404);
    expect(sandbox.run(`whorl playground --port ${port}`)).toEqual({
      status: 2,
      output: expect.stringContaining("it is in use"),
    });
  } finally {
    server.kill();
  }
});

test("the command's own bundle has neither the server nor the playground", () => {
  const [command, server] = ["command.cjs", "lsp.cjs"].map((name) => readFileSync(join(dist, name), "utf8"));
  expect(server).toContain("textDocument/hover");
  expect(command.match(/textDocument\/hover|cm-editor|"src\/(lsp|editor|playground)\//g)).toBeNull();
});
