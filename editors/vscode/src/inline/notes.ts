/** Text after the end of a line. It moves nothing, so it can change while the user types. */

import * as vscode from "vscode";
import { coalesced } from "../coalesced";
import { extensionSetting } from "../daemon/settings";
import { isSource, sourceEditor } from "../panel/columns";
import type { ResultEntry } from "../protocol";
import { caption, sourceLabel } from "../results/labels";
import { errorsIn } from "../results/problems";
import type { Results } from "../results/results";
import { clipped } from "../text";
import type { InlineSummary } from "./summary";

const REDRAW_MS = 150;
const NOTE_LENGTH = 160;
const ACTIVITY_MS = 15_000;

/** Each failing line's own failure, unless the summary is under that line. */
export function failureNotes(summary: InlineSummary): vscode.Disposable {
  const type = noteType("editorError.foreground");

  function draw(editor: vscode.TextEditor): void {
    const { uri } = editor.document;
    const errors = extensionSetting("inlineSummary") ? errorsIn(uri) : [];
    const lines = new Set(errors.map(({ line }) => line));
    lines.delete(summary.lineIn(uri) ?? -1);
    const notes = [...lines].map((line) => {
      const [first, ...others] = errors.filter((error) => error.line === line);
      const more = others.length > 0 ? ` (and ${others.length} more)` : "";
      return note(editor, line, clipped(first?.message ?? "", NOTE_LENGTH) + more);
    });
    editor.setDecorations(type, notes);
  }

  const redraw = () => vscode.window.visibleTextEditors.filter(isSource).forEach(draw);
  return vscode.Disposable.from(
    type,
    summary.onDidDraw(redraw),
    vscode.window.onDidChangeVisibleTextEditors(redraw),
  );
}

/** At the cursor, for a while after each piece of news: a call's last line, then its outcome. */
export function activityNote(results: Results, summary: InlineSummary): vscode.Disposable {
  const type = noteType("editorCodeLens.foreground");
  let latestId: string | undefined;
  let expiry: NodeJS.Timeout | undefined;

  const redraw = coalesced(REDRAW_MS, () => {
    const wanted = extensionSetting("inlineSummary") ? sourceEditor() : undefined;
    for (const editor of vscode.window.visibleTextEditors) {
      const entry = editor === wanted && latestId ? results.get(latestId) : undefined;
      const isShown = entry && !summary.isShowing(entry.id, editor.document.uri);
      const { line } = editor.selection.active;
      editor.setDecorations(type, isShown ? [note(editor, line, activity(entry))] : []);
    }
  });

  function show(entry?: ResultEntry): void {
    latestId = entry?.id;
    clearTimeout(expiry);
    expiry = entry && setTimeout(() => show(), ACTIVITY_MS);
    redraw();
  }

  return vscode.Disposable.from(
    type,
    results.onDidEnd(show),
    results.onDidChange(redraw),
    // A server that keeps printing must not hide the calls that came after it.
    results.onDidAdvance((entry) => entry.id === results.entries[0]?.id && show(entry)),
    summary.onDidDraw(redraw),
    vscode.window.onDidChangeActiveTextEditor(redraw),
    vscode.window.onDidChangeTextEditorSelection(redraw),
    { dispose: () => clearTimeout(expiry) },
  );
}

function activity(entry: ResultEntry): string {
  const { status, tail } = entry;
  const lastLine = status === "running" ? tail.trimEnd().split("\n").at(-1) : undefined;
  const parts = [sourceLabel(entry), status.replaceAll("_", " "), caption(entry, lastLine)];
  return parts.filter(Boolean).join(" · ");
}

function noteType(colour: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor(colour), fontStyle: "italic", margin: "0 0 0 3ch" },
  });
}

function note({ document }: vscode.TextEditor, line: number, contentText: string) {
  const end = document.validatePosition(new vscode.Position(line, Number.MAX_SAFE_INTEGER));
  return { range: new vscode.Range(end, end), renderOptions: { after: { contentText } } };
}
