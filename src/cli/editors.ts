import { type Command, Option } from "commander";
import { bundlePath } from "../node/resources";
import { wholeNumber } from "./options";
import { showProblems, write } from "./output";

interface PlaygroundFlags {
  readonly port?: number;
  readonly html?: string;
}

/** Both are bundles of their own, which no other command loads. */
export function addEditorCommands(program: Command): void {
  program
    .command("lsp")
    .description("be an editor's language server")
    .option("--stdio", "speak on standard input and output, which is the only way")
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(() => {
      const { serve }: typeof import("../lsp/main") = require(bundlePath("lsp"));
      serve();
    });
  program
    .command("playground")
    .description("serve a page that edits and verifies models in the browser")
    .option("--port <n>", "listen on this port of 127.0.0.1, or with 0 on any (default: 7300)", wholeNumber(0, 65_535))
    .addOption(new Option("--html <file>", "write the page instead, for any static host").conflicts("port"))
    .action(async ({ port, html }: PlaygroundFlags) => {
      const playground: typeof import("../node/playground") = require(bundlePath("playground"));
      const outcome = html === undefined ? await playground.serve(port) : playground.save(html);
      if (typeof outcome === "string") await write(process.stdout, [`The playground is at ${outcome}\n`]);
      else await showProblems([outcome], []);
    });
}
