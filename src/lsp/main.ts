// The bundle that `whorl lsp` loads.
import { createConnection } from "vscode-languageserver/node";
import { serveJobIfInThread } from "./job-thread";
import { Server } from "./server";

export function serve(): void {
  new Server(createConnection(process.stdin, process.stdout)).listen();
}

serveJobIfInThread();
