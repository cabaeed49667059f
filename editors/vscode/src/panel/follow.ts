/** Keeps the end of a growing output in view, until the user scrolls up from it. */

import * as vscode from "vscode";
import { isPanel } from "./uris";

export function followOutput(): vscode.Disposable {
  const tops = new WeakMap<vscode.TextEditor, number>();
  const paused = new WeakSet<vscode.TextDocument>();
  return vscode.Disposable.from(
    // Being short of the end does not show that the user scrolled: the view may just lag.
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor, visibleRanges }) => {
      const { document } = textEditor;
      const top = visibleRanges[0]?.start.line ?? 0;
      if ((visibleRanges.at(-1)?.end.line ?? 0) >= document.lineCount - 2) {
        paused.delete(document);
      } else if (top < (tops.get(textEditor) ?? 0)) {
        paused.add(document);
      }
      tops.set(textEditor, top);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (isPanel({ document }) && !paused.has(document)) {
        const editors = vscode.window.visibleTextEditors;
        editors.filter((editor) => editor.document === document).forEach(revealEnd);
      }
    }),
  );
}

export function revealEnd(editor: vscode.TextEditor): void {
  editor.revealRange(editor.document.lineAt(editor.document.lineCount - 1).range);
}
