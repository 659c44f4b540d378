import { type Dirent, readdirSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, normalize, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type Location, type Position, type Range, TextDocuments } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { entry } from "../base/memo";
import { positionOf, type Span } from "../base/span";
import { Analysis } from "../editor/analysis";
import type { Place } from "../editor/names/name-index";
import { hasModelExtension, stampOf } from "../node/find-models";
import { readTextFile } from "../node/text-file";
import { includeCandidates } from "../promela/preprocess/include-path";
import { DEFAULT_SETTINGS, type Settings } from "./settings";

/** The search for the models that include a file, nearest first, ends here: the workspace may be a home directory. */
const MAX_FOLDERS = 5000;
const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm;

/** A document that has no file yet goes by its address. */
export function pathOf(uri: string): string {
  return /^file:(\/\/)?\/[^/]/.test(uri) || (uri.startsWith("file:") && process.platform === "win32")
    ? fileURLToPath(uri)
    : uri;
}

function canonical(path: string): string {
  return isAbsolute(path) ? normalize(path) : path;
}

export function rangeOf(span: Span): Range {
  const at = (start: number): Position => {
    const { line, column } = positionOf({ file: span.file, start, end: start });
    return { line: line - 1, character: column - 1 };
  };
  return { start: at(span.start), end: at(span.end) };
}

/** The texts as the editor has them, and the model that each belongs to. */
export class Workspace {
  readonly documents = new TextDocuments(TextDocument);
  folders: readonly string[] = [];
  private chosen = DEFAULT_SETTINGS;
  private readonly analyses = new Map<string, Analysis>();
  private readonly saved = new Map<string, { readonly stamp: string; readonly text: string | undefined }>();
  private readonly mainFiles = new Map<string, string>();

  get settings(): Settings {
    return this.chosen;
  }

  set settings(settings: Settings) {
    if (JSON.stringify(settings) === JSON.stringify(this.chosen)) return;
    this.chosen = settings;
    this.analyses.clear();
    this.reconsider();
  }

  /** Forgets which model each file belongs to. That is not done at each key, or an error would change the answer. */
  reconsider(): void {
    this.mainFiles.clear();
  }

  uriOf(path: string): string {
    return this.documentAt(path)?.uri ?? (isAbsolute(path) ? pathToFileURL(path).href : path);
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.file.path), range: rangeOf(span) };
  }

  /** The file's own model if it is a whole one, and otherwise one that includes it. */
  modelOf(uri: string): Analysis {
    const path = pathOf(uri);
    const main = entry(this.mainFiles, path, () => {
      const { loaded } = this.analysisOf(path);
      const isWhole = loaded.kind === "loaded" && loaded.model.initialProcesses.length > 0;
      return isWhole ? path : (this.includersOf(path)[0] ?? path);
    });
    return this.analysisOf(main);
  }

  /** The models of the open documents. What was known of any other is dropped. */
  openModels(): Analysis[] {
    const models = new Set(this.documents.keys().map((uri) => this.modelOf(uri)));
    for (const [path, analysis] of this.analyses) if (!models.has(analysis)) this.analyses.delete(path);
    return [...models];
  }

  modelsWith(path: string): Analysis[] {
    const own = this.modelOf(this.uriOf(path));
    const models = [...new Set([own, ...this.includersOf(path).map((main) => this.analysisOf(main))])];
    return models.filter(({ names }) => names.written.tokens.size > 0);
  }

  /** A position in an open document, as its model knows it. */
  placeOf(uri: string, position: Position = { line: 0, character: 0 }): { model: Analysis; place: Place } {
    const model = this.modelOf(uri);
    const { tokens } = model.names.written;
    const path = model.spellingsOf(pathOf(uri)).find((spelling) => tokens.has(spelling)) ?? pathOf(uri);
    return {
      model,
      place: { path, offset: TextDocument.create(uri, "", 0, model.file(path).text).offsetAt(position) },
    };
  }

  private get includeDirectories(): string[] {
    return this.chosen.includeDirectories.map((directory) => resolve(this.folders[0] ?? "", directory));
  }

  private analysisOf(path: string): Analysis {
    const known = this.analyses.get(path);
    if (known?.isCurrent) return known;
    const { includeDirectories } = this;
    const readFile = (file: string): string | undefined => this.read(file);
    const analysis = new Analysis(path, { defines: this.chosen.defines, includeDirectories, readFile }, canonical);
    this.analyses.set(path, analysis);
    return analysis;
  }

  private documentAt(path: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => pathOf(uri) === canonical(path));
  }

  private read(path: string): string | undefined {
    // An editor that keeps a byte-order mark counts it as a column.
    const open = this.documentAt(path)
      ?.getText()
      .replace(/^\uFEFF/, " ");
    if (open !== undefined) return open;
    const stamp = stampOf(path);
    if (this.saved.get(path)?.stamp !== stamp) {
      // Reading a pipe or a device could block the server, or take its own input.
      const text = stamp !== "unreadable" && statSync(path).isFile() ? readTextFile(path, "the file") : undefined;
      this.saved.set(path, { stamp, text: typeof text === "string" ? text : undefined });
    }
    return this.saved.get(path)?.text;
  }

  /** The open ones come first. One that is itself included is left out, unless it can stand alone. */
  private includersOf(path: string): string[] {
    const open = this.documents.keys().map(pathOf);
    const candidates = new Set([...open, ...modelsUnder(isAbsolute(path) ? [dirname(path), ...this.folders] : [])]);
    const includers = new Map<string, ReadonlySet<string>>();
    for (const main of candidates) {
      const included = this.includedBy(main);
      if (main !== canonical(path) && included.has(canonical(path))) includers.set(main, included);
    }
    const isPart = (main: string): boolean =>
      [...includers].some(([other, included]) => other !== main && included.has(main)) &&
      this.analysisOf(main).loaded.kind === "refused";
    return [...includers.keys()].filter((main) => !isPart(main));
  }

  private includedBy(main: string): Set<string> {
    const files = new Set([main]);
    for (const file of files) {
      for (const [, name] of this.read(file)?.matchAll(INCLUDE) ?? []) {
        const found = includeCandidates(name, file, this.includeDirectories).find(
          (one) => this.read(one) !== undefined,
        );
        if (found) files.add(canonical(found));
      }
    }
    return files;
  }
}

function modelsUnder(roots: readonly string[]): string[] {
  const folders = new Set(roots);
  const models: string[] = [];
  for (const folder of folders) {
    for (const one of entriesOf(folder)) {
      if (one.name.startsWith(".") || one.name === "node_modules") continue;
      if (one.isDirectory() && folders.size < MAX_FOLDERS) folders.add(join(folder, one.name));
      else if (hasModelExtension(one.name)) models.push(join(folder, one.name));
    }
  }
  return models;
}

/** None for a folder that is gone or closed to us. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
