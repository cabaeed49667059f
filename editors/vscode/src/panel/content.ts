/**
 * Serves outputs, and keeps a growing one up to date. VS Code abandons an update when the next
 * arrives, so on a busy machine none would show: each one waits until the one before has.
 */

import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import type { UntitledMatches } from "./untitled";
import { isPanel, PANEL_SCHEME } from "./uris";

export function panelContent(daemon: Daemon, untitled: UntitledMatches): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const stale = new Set<string>();
  const updating = new Set<string>();

  function update(address: string): void {
    const document = opened(address);
    if (document && !updating.has(address) && stale.delete(address)) {
      updating.add(address);
      changed.fire(document.uri);
    }
  }

  function outdate(address: string): void {
    stale.add(address);
    update(address);
  }

  function settle(uri: vscode.Uri): void {
    updating.delete(uri.toString());
    update(uri.toString());
  }

  async function provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    try {
      const params = { uri: uri.toString() };
      const output = await daemon.request("workspace/textDocumentContent", params);
      const text = output.text + untitled.rowsAfter(uri);
      if (text === opened(params.uri)?.getText()) {
        settle(uri); // No change will be reported.
      }
      return text;
    } catch (error) {
      settle(uri);
      throw error;
    }
  }

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(PANEL_SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent,
    }),
    daemon.onOutputChanged(outdate),
    daemon.onDidChangeState(({ kind }) => {
      // A new daemon does not know which documents the old one was following.
      const documents = kind === "running" ? vscode.workspace.textDocuments : [];
      documents
        .filter((document) => isPanel({ document }))
        .forEach(({ uri }) => outdate(uri.toString()));
    }),
    vscode.workspace.onDidOpenTextDocument(({ uri }) => settle(uri)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => settle(document.uri)),
  );
}

function opened(address: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === address);
}
