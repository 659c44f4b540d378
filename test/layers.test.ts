import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** A folder imports only from the rows above its own. */
const LAYERS = [
  ["base"],
  ["ir"],
  ["system", "promela", "pnml", "ltl2ba", "machine"],
  ["por", "store"],
  ["compile", "search"],
  ["ndfs", "symmetry"],
  ["engines"],
  ["trace"],
  ["verify", "report"],
  ["nets"],
  ["library"],
  ["editor"],
  ["node"],
  ["lsp", "playground"],
  ["cli"],
];

const files = readdirSync("src", { recursive: true, encoding: "utf8" })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"));

const imports = files.flatMap((file) =>
  [...readFileSync(`src/${file}`, "utf8").matchAll(/(?:\bfrom |^import |\b(?:import|require)\()"([^"]+)"/gm)].map(
    ([, name]) => ({ file, target: name.startsWith(".") ? posix.join(posix.dirname(file), name) : name }),
  ),
);

const folderOf = (path: string): string => path.split("/")[0];
const layerOf = (path: string): number => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));
const inFolders = imports.filter(({ file }) => file.includes("/"));

test("every folder has a layer", () => {
  expect(new Set(files.filter((file) => file.includes("/")).map(folderOf))).toEqual(new Set(LAYERS.flat()));
});

test("folders import in one direction", () => {
  const between = inFolders.filter(({ file, target }) => layerOf(target) >= 0 && folderOf(file) !== folderOf(target));
  expect(between.length).toBeGreaterThan(0);
  expect(between.filter(({ file, target }) => layerOf(target) >= layerOf(file))).toEqual([]);
});

test("only the host for Node, the language server and the command import Node's modules", () => {
  const users = imports.filter(({ target }) => target.startsWith("node:")).map(({ file }) => folderOf(file));
  expect(new Set(users)).toEqual(new Set(["node", "lsp", "cli"]));
});

test("only the library and what lies above it know the language", () => {
  const users = inFolders.filter(({ target }) => folderOf(target) === "promela").map(({ file }) => folderOf(file));
  expect(new Set(users)).toEqual(new Set(["promela", "library", "editor", "node", "lsp", "cli"]));
});

test("no engine imports another, and what they share imports none", () => {
  const engines = files.flatMap((file) => /^(engines\/\w+\/)engine\.ts$/.exec(file)?.[1] ?? []);
  const engineOf = (path: string): string | undefined => engines.find((folder) => path.startsWith(folder));
  const intoEngines = imports.filter(({ file, target }) => folderOf(file) === "engines" && engineOf(target));
  expect(intoEngines.filter(({ file, target }) => engineOf(file) !== engineOf(target))).toEqual([]);
});
