import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import {
  type ClientCapabilities,
  createMessageConnection,
  type MessageConnection,
  type PublishDiagnosticsParams,
  type TextDocumentContentChangeEvent,
} from "vscode-languageserver/node";

/** An editor for the tests and the benchmark. It starts the command, and speaks the real protocol with it. */
export class Client {
  readonly process: ChildProcessWithoutNullStreams;
  readonly connection: MessageConnection;
  /** The latest for each document. */
  readonly published = new Map<string, PublishDiagnosticsParams>();
  /** All else that the server has sent. */
  readonly heard: { readonly method: string; readonly parameters: unknown }[] = [];
  private version = 0;
  private waiting: (() => void)[] = [];

  constructor(command: string) {
    this.process = spawn(process.execPath, [command, "lsp", "--stdio"]);
    this.connection = createMessageConnection(this.process.stdout, this.process.stdin);
    const hear = (method: string, parameters: unknown): object => {
      const diagnostics = parameters as PublishDiagnosticsParams;
      if (method === "textDocument/publishDiagnostics") this.published.set(diagnostics.uri, diagnostics);
      else this.heard.push({ method, parameters });
      for (const wake of this.waiting.splice(0)) wake();
      return {};
    };
    this.connection.onNotification((method, parameters) => void hear(method, parameters));
    this.connection.onRequest(hear);
    this.connection.listen();
  }

  async initialize(folder: string, capabilities: ClientCapabilities): Promise<unknown> {
    const rootUri = pathToFileURL(folder).href;
    const result = await this.connection.sendRequest("initialize", { processId: null, rootUri, capabilities });
    await this.connection.sendNotification("initialized", {});
    return result;
  }

  /** Ends once the diagnostics of this text have come, as does `edit`. */
  open(uri: string, text: string): Promise<void> {
    const textDocument = { uri, text, languageId: "promela", version: ++this.version };
    return this.sync("didOpen", { textDocument });
  }

  edit(uri: string, change: TextDocumentContentChangeEvent): Promise<void> {
    return this.sync("didChange", { textDocument: { uri, version: ++this.version }, contentChanges: [change] });
  }

  /** Looks again after each message from the server. */
  async until(isDone: () => boolean | Promise<boolean>): Promise<void> {
    for (;;) {
      const news = new Promise<void>((wake) => this.waiting.push(wake));
      if (await isDone()) return;
      await news;
    }
  }

  /** Gives the exit status. */
  async close(): Promise<number | null> {
    const status = new Promise<number | null>((resolve) => this.process.on("exit", resolve));
    await this.connection.sendRequest("shutdown");
    await this.connection.sendNotification("exit");
    return status.finally(() => this.connection.dispose());
  }

  private async sync(
    event: string,
    parameters: { textDocument: { uri: string; version: number }; contentChanges?: unknown },
  ): Promise<void> {
    const { uri, version } = parameters.textDocument;
    await this.connection.sendNotification(`textDocument/${event}`, parameters);
    await this.until(() => this.published.get(uri)?.version === version);
  }
}
