/** Runs inside VS Code, and answers the test on the socket that it names. */

import { connect } from "node:net";
import * as vscode from "vscode";
import { createMessageConnection } from "vscode-jsonrpc/node";

export function activate(): void {
  const socket = connect(process.env.PROBE_SOCKET ?? "");
  const test = createMessageConnection(socket, socket);
  test.onRequest("invoke", async ({ name, input }: { name: string; input: object }) => {
    const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
    return content
      .map((part) =>
        part instanceof vscode.LanguageModelDataPart
          ? `<${part.mimeType} ${Buffer.from(part.data).toString("latin1", 1, 4)}>`
          : (part as vscode.LanguageModelTextPart).value,
      )
      .join("");
  });
  test.onRequest("configure", async ({ name, value }: { name: string; value: unknown }) => {
    await vscode.workspace.getConfiguration().update(name, value, true);
  });
  test.onRequest("execute", async ({ command }: { command: string }) => {
    await vscode.commands.executeCommand(command);
  });
  test.onRequest("editor", () => {
    const editor = vscode.window.activeTextEditor;
    return editor
      ? {
          path: editor.document.uri.path,
          text: editor.document.getText(),
          isDirty: editor.document.isDirty,
          line: editor.selection.active.line + 1,
          lineText: editor.document.lineAt(editor.selection.active).text,
          column: editor.viewColumn,
        }
      : null;
  });
  test.onRequest("problems", () =>
    vscode.languages
      .getDiagnostics()
      .flatMap(([uri, found]) =>
        found.map(({ range }) => `${vscode.workspace.asRelativePath(uri)}:${range.start.line + 1}`),
      )
      .sort(),
  );
  test.listen();
}
