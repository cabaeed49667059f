/** Opens a result's documents beside the source. */

import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import type { Results } from "../results/results";
import { lockPanelColumn, panelColumn } from "./columns";
import { revealEnd } from "./follow";
import { rowOf } from "./rows";
import { modelViewUri, type Named, outputUri, PANEL_SCHEME, type Place, resultIdOf } from "./uris";

/** How many lines to load on each side of one that a large output's document leaves out. */
const REACH = 2000;

export class Panel {
  constructor(
    private readonly daemon: Daemon,
    private readonly results: Results,
  ) {}

  /** With no line, the lines that the model did not get are folded. */
  async open({ id, line, column, range }: Place): Promise<void> {
    const result = await this.find(id);
    if (line !== undefined) {
      await this.openAt(result, line, column);
    } else if (range) {
      await show(outputUri(result, range));
    } else {
      const editor = await show(outputUri(result));
      if (result.status === "running") {
        revealEnd(editor);
      } else {
        await foldUnseen(editor);
      }
    }
  }

  async openModelView(id: string): Promise<void> {
    await show(modelViewUri(await this.find(id)));
  }

  /** In the first document that has the line: one in view, the output's own, or a range. */
  private async openAt(result: Named, line: number, column = 1): Promise<void> {
    const inView = vscode.window.visibleTextEditors
      .map(({ document }) => document.uri)
      .filter((uri) => uri.scheme === PANEL_SCHEME && resultIdOf(uri) === result.id);
    const ranges = [REACH, 0].map((reach) => `lines-${Math.max(line - reach, 1)}-${line + reach}`);
    for (const uri of [...inView, ...[undefined, ...ranges].map((one) => outputUri(result, one))]) {
      const { stretches } = await this.daemon.request("getDocumentLines", { uri: uri.toString() });
      const row = rowOf(stretches, line);
      if (row !== undefined) {
        moveCursor(await show(uri), row, column);
        return;
      }
    }
    throw new Error(`The output has no line ${line}.`);
  }

  /** A problem can be older than every listed result. */
  private async find(id: string): Promise<Named & { status: string }> {
    return this.results.get(id) ?? this.daemon.request("getResult", { id });
  }
}

async function show(uri: vscode.Uri): Promise<vscode.TextEditor> {
  const editor = await vscode.window.showTextDocument(uri, { viewColumn: panelColumn() });
  await lockPanelColumn();
  return editor;
}

/** The column is in code points, and VS Code's are in UTF-16. */
function moveCursor(editor: vscode.TextEditor, row: number, column: number): void {
  const { text } = editor.document.lineAt(Math.min(row, editor.document.lineCount - 1));
  const { length } = Array.from(text)
    .slice(0, column - 1)
    .join("");
  editor.selection = new vscode.Selection(row, length, row, length);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

async function foldUnseen({ document }: vscode.TextEditor): Promise<void> {
  const folds = await vscode.commands.executeCommand<vscode.FoldingRange[] | undefined>(
    "vscode.executeFoldingRangeProvider",
    document.uri,
  );
  // `editor.fold` acts on the editor that has the focus, and the user may have moved on.
  if (folds?.length && vscode.window.activeTextEditor?.document === document) {
    const selectionLines = folds.map(({ start }) => start);
    await vscode.commands.executeCommand("editor.fold", { selectionLines, levels: 1 });
  }
}
