// The bundle that `whorl playground` loads.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { writeOutput } from "./output-file";
import { errorCode } from "./text-file";

/** A browser keeps the user's models by address, so the port should be the same each time. */
const DEFAULT_PORT = 7300;
const HOST = "127.0.0.1";

function page(): string {
  return readFileSync(join(__dirname, "playground.html"), "utf8");
}

/** Gives the page's address. */
export function save(path: string): string | Diagnostic {
  return writeOutput(path, "the playground", [page()]) ?? pathToFileURL(resolve(path)).href;
}

/** Serves the one page and nothing else, and gives its address. */
export async function serve(port = DEFAULT_PORT): Promise<string | Diagnostic> {
  const html = page();
  const server = createServer(({ url = "" }, response) => {
    const isPage = /^\/(\?|$)/.test(url);
    response.writeHead(isPage ? 200 : 404, { "content-type": "text/html; charset=utf-8" }).end(isPage ? html : "");
  });
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    const reason = errorCode(error) === "EADDRINUSE" ? "it is in use" : errorCode(error);
    return unplacedDiagnostic("", `cannot listen on port ${port}: ${reason}; --port names another`);
  }
  return `http://${HOST}:${(server.address() as AddressInfo).port}/`;
}
