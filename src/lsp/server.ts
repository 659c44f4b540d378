import {
  type ClientCapabilities,
  type Connection,
  type Diagnostic,
  DidChangeWatchedFilesNotification,
  type Location,
  MessageType,
  type ServerCapabilities,
  ShowMessageNotification,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import { version } from "../../package.json";
import { entry } from "../base/memo";
import { Analysis } from "../editor/analysis";
import { Checks, COMMANDS, type Editor, type Lens } from "./checks";
import { problemMarks, quickFixes, sharesLine } from "./diagnostics";
import { serveNames, TOKEN_LEGEND } from "./names";
import { readSettings } from "./settings";
import { pathOf, Workspace } from "./workspace";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  completionProvider: { triggerCharacters: [".", "@", "#"] },
  documentSymbolProvider: true,
  semanticTokensProvider: { legend: TOKEN_LEGEND, full: true },
  codeActionProvider: true,
  codeLensProvider: {},
  inlayHintProvider: true,
  executeCommandProvider: { commands: COMMANDS },
};

/** Long enough for edits that are already on their way to be read first, and so checked together. */
const GATHERING_MILLISECONDS = 2;

/** V8 has optimised the front end after about this many readings. Until then one takes up to four times as long. */
const REHEARSALS = 3;
/** A longer model has got it there by itself. */
const MAX_REHEARSED_CHARACTERS = 200_000;
const MILLISECONDS_BETWEEN_REHEARSALS = 50;

/** Reads the first model again while the user is still looking at it, so that the first edit is as quick as any. */
function rehearse({ path, options, text }: Analysis): void {
  for (let round = 1; round <= REHEARSALS && text.length <= MAX_REHEARSED_CHARACTERS; round++) {
    setTimeout(() => new Analysis(path, options).loaded, round * MILLISECONDS_BETWEEN_REHEARSALS);
  }
}

/** The language server: it keeps the editor's marks up to date, and hands each request to what answers it. */
export class Server implements Editor {
  private readonly workspace = new Workspace();
  private readonly checks = new Checks(this.workspace, this);
  private client: ClientCapabilities = {};
  /** By document, what was last sent. */
  private published = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;
  private areLensesStale = false;
  private hasRehearsed = false;

  constructor(private readonly connection: Connection) {}

  listen(): void {
    const { connection, workspace, checks } = this;
    const { documents } = workspace;
    connection.onInitialize(({ capabilities, workspaceFolders, rootUri, initializationOptions }) => {
      this.client = capabilities;
      workspace.folders = (workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : [])).map(pathOf);
      this.configure(initializationOptions);
      return { capabilities: CAPABILITIES, serverInfo: { name: "whorl", version } };
    });
    connection.onInitialized(() => {
      if (!this.client.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
      const watchers = [{ globPattern: "**/*.{pml,promela,prom,spin,h,inc,ltl}" }];
      void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
    });
    connection.onDidChangeConfiguration(({ settings }) => {
      // Some editors send an empty change after the options that they start with.
      if (Object.keys(settings ?? {}).length === 0) return;
      this.configure(settings);
      this.refresh();
    });
    for (const on of [documents.onDidOpen, documents.onDidSave, documents.onDidClose]) on(() => this.reconsider());
    connection.onDidChangeWatchedFiles(() => this.reconsider());
    documents.onDidChangeContent(() => this.schedule());

    serveNames(connection, workspace, checks);
    connection.onCodeLens(({ textDocument }) =>
      this.lensesIn(textDocument.uri).map(({ range, command }) => ({ range, command })),
    );
    connection.onCodeAction(({ textDocument: { uri }, range }) => {
      // An editor without lenses gets them here: those of the line, and all that act on the whole model.
      const lenses = this.hasLenses ? [] : this.lensesIn(uri);
      const near = lenses.filter((lens) => sharesLine(lens.range, range) || lens.range.start.line === 0);
      return [...quickFixes(workspace, { uri, range }), ...near.map(({ command }) => command)];
    });
    connection.languages.inlayHint.on(({ textDocument: { uri } }) => {
      const replay = checks.replayOf(workspace.modelOf(uri));
      return replay?.location.uri === uri ? [replay.hint] : [];
    });
    connection.onExecuteCommand(({ command, arguments: parameters = [] }) => checks.execute(command, parameters));
    documents.listen(connection);
    connection.listen();
  }

  get hasLenses(): boolean {
    return this.client.textDocument?.codeLens !== undefined;
  }

  refresh(): void {
    this.areLensesStale = true;
    this.schedule();
  }

  showStep(location: Location | undefined): void {
    void this.connection.sendNotification("whorl/step", { location: location ?? null });
    if (!location || !this.client.window?.showDocument?.support) return;
    const { uri, range } = location;
    this.connection.window
      .showDocument({ uri, selection: { ...range, end: range.start }, takeFocus: true })
      .catch(ignore);
  }

  showError(message: string): void {
    void this.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Error, message });
  }

  private configure(sent: unknown): void {
    const settings = readSettings(sent);
    if (typeof settings === "string") this.showError(`Whorl's settings are not used: ${settings}.`);
    else this.workspace.settings = settings;
  }

  private reconsider(): void {
    this.workspace.reconsider();
    this.refresh();
  }

  private lensesIn(uri: string): Lens[] {
    return this.checks.lensesOf(this.workspace.modelOf(uri)).filter((lens) => lens.uri === uri);
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      try {
        this.publish();
      } catch (error) {
        // The next edit may well get past it.
        this.connection.console.error(`this is a bug in Whorl: ${error instanceof Error ? error.stack : error}`);
      }
    }, GATHERING_MILLISECONDS);
  }

  private publish(): void {
    const { connection, workspace, checks } = this;
    const models = workspace.openModels();
    checks.keepOnly(models);
    const byDocument = new Map<string, Map<string, Diagnostic>>();
    for (const uri of [...this.published.keys(), ...workspace.documents.keys()]) byDocument.set(uri, new Map());
    for (const { uri, diagnostic } of models.flatMap((model) => [
      ...problemMarks(workspace, model),
      ...checks.marksOf(model),
    ])) {
      entry(byDocument, uri, () => new Map()).set(JSON.stringify([diagnostic.range, diagnostic.message]), diagnostic);
    }
    const published = new Map<string, string>();
    for (const [uri, distinct] of byDocument) {
      const version = workspace.documents.get(uri)?.version;
      const parameters = { uri, version, diagnostics: [...distinct.values()] };
      const text = JSON.stringify(parameters);
      if (text !== this.published.get(uri)) void connection.sendDiagnostics(parameters);
      if (distinct.size > 0 || version !== undefined) published.set(uri, text);
    }
    this.published = published;
    if (!this.hasRehearsed && models.length > 0) rehearse(models[0]);
    this.hasRehearsed ||= models.length > 0;

    // An editor asks again by itself only for the document that was edited.
    if (!this.areLensesStale && workspace.documents.keys().length < 2) return;
    this.areLensesStale = false;
    if (this.client.workspace?.codeLens?.refreshSupport)
      connection.sendRequest("workspace/codeLens/refresh").catch(ignore);
    if (this.client.workspace?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(ignore);
  }
}

/** An editor may decline such a request, and nothing depends on its answer. */
function ignore(): void {}
