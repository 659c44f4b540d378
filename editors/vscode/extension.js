// Starts the language server, which does all the work, and colours the line of a counterexample's step.
const vscode = require("vscode");
const { LanguageClient, TransportKind } = require("vscode-languageclient/node");

let client;

exports.activate = async (context) => {
  const command = vscode.workspace.getConfiguration("whorl").get("command");
  const program = command ? { command } : { module: context.asAbsolutePath("build/whorl.cjs") };
  client = new LanguageClient(
    "whorl",
    "Whorl",
    { ...program, args: ["lsp"], transport: TransportKind.stdio },
    {
      documentSelector: [
        { language: "promela", scheme: "file" },
        { language: "promela", scheme: "untitled" },
      ],
      initializationOptions: () => vscode.workspace.getConfiguration("whorl"),
      synchronize: { configurationSection: "whorl" },
      middleware: {
        // A lens or a key gives a command its arguments. From a menu it means the active model.
        executeCommand: (name, given, next) =>
          next(name, typeof given[0] === "string" ? given : [vscode.window.activeTextEditor?.document.uri.toString()]),
      },
    },
  );

  const stepLine = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.stackFrameHighlightBackground"),
  });
  let step = null;
  const decorate = () => {
    for (const editor of vscode.window.visibleTextEditors) {
      const isHere = step && editor.document.uri.fsPath === vscode.Uri.parse(step.uri).fsPath;
      editor.setDecorations(stepLine, isHere ? [client.protocol2CodeConverter.asRange(step.range)] : []);
    }
  };
  client.onNotification("whorl/step", ({ location }) => {
    step = location;
    vscode.commands.executeCommand("setContext", "whorl.isStepping", step !== null);
    decorate();
  });
  context.subscriptions.push(stepLine, vscode.window.onDidChangeVisibleTextEditors(decorate));
  await client.start();
};

exports.deactivate = () => client?.stop();
