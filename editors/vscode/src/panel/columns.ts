/** Results share one editor column, and the source stays in another. */

import * as vscode from "vscode";
import { resultIdOf } from "./uris";

const COLUMN_KEY = "panelColumn";

let hasLocked = false;

export function panelColumn(): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const group = all.find(({ activeTab }) => activeTab && isResult(activeTab));
  if (group) {
    return group.viewColumn;
  }
  return activeTabGroup.activeTab ? vscode.ViewColumn.Beside : activeTabGroup.viewColumn;
}

export function sourceColumn(uri: vscode.Uri): vscode.ViewColumn {
  const sources = vscode.window.visibleTextEditors.filter(isSource);
  const showing = sources.find(({ document }) => document.uri.toString() === uri.toString());
  return (showing ?? sources[0])?.viewColumn ?? vscode.ViewColumn.One;
}

/** Output channels and diff sides are editors too, but have no column. */
export function isSource({ document, viewColumn }: vscode.TextEditor): boolean {
  return viewColumn !== undefined && resultIdOf(document.uri) === undefined;
}

/** The one that has the focus, else the first in view. */
export function sourceEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor && isSource(editor));
}

/** A link to the source then opens beside the output, and not in its place. */
export async function lockPanelColumn(): Promise<void> {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  if (all.length > 1 && holdsOnlyResults(activeTabGroup)) {
    hasLocked = true;
    await vscode.commands.executeCommand("workbench.action.lockEditorGroup");
  }
}

/** The last column stays when its tabs are closed. If locked, files would open beside it. */
export function unlockEmptyColumn(): vscode.Disposable {
  const { tabGroups } = vscode.window;
  async function unlock(): Promise<void> {
    if (hasLocked && tabGroups.all.length === 1 && tabGroups.activeTabGroup.tabs.length === 0) {
      hasLocked = false;
      await vscode.commands.executeCommand("workbench.action.unlockEditorGroup");
    }
  }
  return vscode.Disposable.from(
    tabGroups.onDidChangeTabs(unlock),
    tabGroups.onDidChangeTabGroups(unlock),
  );
}

/** A reload restores the column but not its results, which would leave it empty and locked. */
export function closeColumnAfterReload(memento: vscode.Memento): vscode.Disposable {
  const { tabGroups } = vscode.window;
  const left = tabGroups.all.find(({ viewColumn }) => viewColumn === memento.get(COLUMN_KEY));
  if (left?.tabs.length === 0) {
    void tabGroups.close(left, true);
  }
  return tabGroups.onDidChangeTabs(async () => {
    const column = tabGroups.all.find(holdsOnlyResults)?.viewColumn;
    if (column !== memento.get(COLUMN_KEY)) {
      await memento.update(COLUMN_KEY, column);
    }
  });
}

function holdsOnlyResults({ tabs }: vscode.TabGroup): boolean {
  return tabs.length > 0 && tabs.every(isResult);
}

function isResult({ input }: vscode.Tab): boolean {
  return input instanceof vscode.TabInputText && resultIdOf(input.uri) !== undefined;
}
