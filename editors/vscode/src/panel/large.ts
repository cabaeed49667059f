/**
 * Makes a document that holds only part of an output act as the whole: its lines have the
 * output's numbers, and Go to Line and Find reach the lines that it leaves out.
 */

import * as vscode from "vscode";
import { coalesced } from "../coalesced";
import type { Daemon } from "../daemon/daemon";
import type { GetDocumentLinesResult as Layout } from "../protocol";
import { reporting } from "../report";
import { messageOf } from "../text";
import { Navigation } from "./navigation";
import type { Panel } from "./panel";
import { lineAt } from "./rows";
import { isPanel, resultIdOf } from "./uris";

const REDRAW_MS = 30;
/** Rows beyond the view that are numbered too, so that scrolling seldom finds one bare. */
const MARGIN_ROWS = 150;
const FIGURE_SPACE = "\u2007";

export function largeOutputs(daemon: Daemon, panel: Panel): vscode.Disposable {
  const layouts = new WeakMap<vscode.TextDocument, Layout & { version: number }>();
  const navigation = new Navigation(daemon, panel);
  const numbers = vscode.window.createTextEditorDecorationType({
    before: { color: new vscode.ThemeColor("editorLineNumber.foreground"), margin: "0 2ch 0 0" },
  });
  let overrides: vscode.Disposable | undefined;

  async function number(editor: vscode.TextEditor): Promise<void> {
    const { document } = editor;
    const { uri, version } = document;
    let layout = layouts.get(document);
    if (layout?.version !== version) {
      layout = { ...(await daemon.request("getDocumentLines", { uri: uri.toString() })), version };
      layouts.set(document, layout);
    }
    if (!layout.whole) {
      // The gutter can only count rows from 1.
      editor.options = { lineNumbers: vscode.TextEditorLineNumbersStyle.Off };
      editor.setDecorations(numbers, lineNumbers(editor, layout));
    }
  }

  /** Takes over VS Code's own commands, so that its menus and the user's keys lead here too. */
  function override(): void {
    overrides?.dispose();
    const editor = vscode.window.activeTextEditor;
    const layout = editor && layouts.get(editor.document);
    const id = editor && resultIdOf(editor.document.uri);
    if (id && layout && !layout.whole) {
      const step = (backward: boolean) => {
        const line = lineAt(layout.stretches, editor.selection.active.line) ?? 1;
        return navigation.step(id, line, layout.totalLines, backward);
      };
      const commands = Object.entries({
        "workbench.action.gotoLine": () => navigation.goToLine(id, layout.totalLines),
        "actions.find": () => navigation.find(id),
        "editor.action.nextMatchFindAction": () => step(false),
        "editor.action.previousMatchFindAction": () => step(true),
      });
      overrides = vscode.Disposable.from(
        ...commands.map(([name, work]) =>
          vscode.commands.registerCommand(name, () => reporting(work)),
        ),
      );
    }
  }

  const redraw = coalesced(REDRAW_MS, async () => {
    const editors = daemon.state.kind === "running" ? vscode.window.visibleTextEditors : [];
    await Promise.all(editors.filter(isPanel).map(number)).catch((error: unknown) =>
      daemon.log.warn(`getDocumentLines: ${messageOf(error)}`),
    );
    override();
  });
  return vscode.Disposable.from(
    numbers,
    vscode.window.onDidChangeActiveTextEditor(override),
    vscode.window.onDidChangeVisibleTextEditors(redraw),
    vscode.window.onDidChangeTextEditorVisibleRanges(
      ({ textEditor }) => isPanel(textEditor) && redraw(),
    ),
    vscode.workspace.onDidChangeTextDocument((change) => isPanel(change) && redraw()),
    { dispose: () => void overrides?.dispose() },
  );
}

function lineNumbers(editor: vscode.TextEditor, layout: Layout): vscode.DecorationOptions[] {
  const rows = new Set<number>();
  for (const { start, end } of editor.visibleRanges) {
    const last = Math.min(end.line + MARGIN_ROWS, editor.document.lineCount - 1);
    for (let row = Math.max(start.line - MARGIN_ROWS, 0); row <= last; row++) {
      rows.add(row);
    }
  }
  const width = String(layout.totalLines).length;
  return [...rows].map((row) => {
    const contentText = String(lineAt(layout.stretches, row) ?? "").padStart(width, FIGURE_SPACE);
    return { range: new vscode.Range(row, 0, row, 0), renderOptions: { before: { contentText } } };
  });
}
