/** The commands that make a result, and how that result is put before the user. */

import * as vscode from "vscode";
import { extensionSetting } from "../daemon/settings";
import { sourceColumn, sourceEditor } from "../panel/columns";
import type { ToolResult } from "../protocol";
import type { Call } from "../results/calls";
import { VIEW_ID } from "../results/view";
import { askQuery } from "../searchBox";
import type { Services } from "../services";
import { inert } from "../text";

export async function run(services: Services): Promise<void> {
  const last = [...services.calls.history.values()].findLast(({ tool }) => tool === "bash");
  const folder = activeFolder();
  const command = await vscode.window.showInputBox({
    title: "Toolgist: Run Command",
    prompt: `A shell command to run in ${inert(folder?.name ?? "the workspace")}`,
    value: (last?.arguments as { command?: string } | undefined)?.command,
    ignoreFocusOut: true,
  });
  if (command?.trim()) {
    const cwd = folder?.index ? folder.uri.fsPath : undefined; // The first is the default.
    const timeout_seconds = extensionSetting("runTimeoutSeconds");
    await start(services, { tool: "bash", arguments: { command, cwd, timeout_seconds } });
  }
}

export async function search(services: Services): Promise<void> {
  const query = await askQuery("Toolgist: Search", "the workspace");
  if (query) {
    await start(services, { tool: "grep", arguments: query, query });
  }
}

/** With nothing selected, the whole document. */
export async function summarizeSelection(services: Services): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    throw new Error("Open the text to summarize first.");
  }
  const { document, selection } = editor;
  const result = await services.daemon.request("formatResult", {
    tool: "selection",
    arguments: { path: vscode.workspace.asRelativePath(document.uri) },
    output: document.getText(selection.isEmpty ? undefined : selection),
  });
  await (extensionSetting("inlineSummary")
    ? showAtCursor(services, result, editor)
    : showResults());
}

export async function start(services: Services, call: Call): Promise<void> {
  if (call.tool === "bash") {
    await saveBeforeRun();
  }
  services.inline.dismiss();
  const isUntouched = untouchedSinceNow();
  const [result] = await Promise.all([services.calls.execute(call), showResults()]);
  if (call.tool !== "bash") {
    await showMatches(services, call, result);
  } else if (extensionSetting("inlineSummary")) {
    await showInline(services, result, isUntouched());
  }
}

/** A long command ends while the user is typing, and must not take the editor from them. */
function untouchedSinceNow(): () => boolean {
  const { textDocuments } = vscode.workspace;
  const versions = new Map(textDocuments.map((document) => [document, document.version]));
  return () => {
    const document = sourceEditor()?.document;
    return !document || (!document.isDirty && document.version === versions.get(document));
  };
}

/** As a task does, and by the same setting. */
async function saveBeforeRun(): Promise<void> {
  const when = vscode.workspace.getConfiguration("task").get("saveBeforeRun");
  const { textDocuments } = vscode.workspace;
  if (
    when === "never" ||
    !textDocuments.some(({ isDirty, isUntitled }) => isDirty && !isUntitled)
  ) {
    return;
  }
  const ask = () =>
    vscode.window.showInformationMessage("Save all editors?", { modal: true }, "Save");
  if (when !== "prompt" || (await ask())) {
    await vscode.workspace.saveAll(false);
  }
}

async function showMatches({ panel, untitled }: Services, call: Call, result: ToolResult) {
  if (result.error) {
    throw new Error(result.error.replace(/; literal=true.*/, "")); // That advice is for a model.
  }
  const unsaved = call.query ? untitled.search(result.id, call.query) : 0;
  if (result.metadata.bytes === 0 && unsaved === 0) {
    void vscode.window.showInformationMessage("No matches in the workspace.");
  } else {
    await panel.open({ id: result.id });
  }
}

/** Brings the first failing line into view, where the summary is. With none, uses the cursor. */
async function showInline(services: Services, result: ToolResult, mayOpen: boolean): Promise<void> {
  const findings = result.success ? [] : result.metadata.findings;
  const { uri, line } = findings.find((one) => one.uri && one.severity === "error") ?? {};
  const editor = sourceEditor();
  if (!uri) {
    await showAtCursor(services, result, editor);
  } else if (mayOpen) {
    const file = vscode.Uri.parse(uri);
    const options = { viewColumn: sourceColumn(file), preserveFocus: true };
    const range = new vscode.Range((line ?? 1) - 1, 0, (line ?? 1) - 1, 0);
    const shown = await vscode.window.showTextDocument(file, options);
    shown.revealRange(range, vscode.TextEditorRevealType.InCenter);
  }
}

async function showAtCursor(services: Services, { id }: ToolResult, editor?: vscode.TextEditor) {
  const entry = await services.results.endedEntry(id);
  if (entry && editor) {
    services.inline.showAtCursor(entry, editor);
  }
}

async function showResults(): Promise<void> {
  await vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
}

/** That of the source file in view, else the first. */
function activeFolder(): vscode.WorkspaceFolder | undefined {
  const uri = sourceEditor()?.document.uri;
  return (
    (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0]
  );
}
