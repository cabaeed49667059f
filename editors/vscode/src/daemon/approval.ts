/** Asks the user about a call whose permission is `ask`. */

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import type { ApproveToolParams, ApproveToolResult } from "../protocol";

const DIFF_SCHEME = "toolgist-change";
const ALLOW = { title: "Allow" };
const SHOW_DIFF = { title: "Show Diff" };
const DENY = { title: "Deny", isCloseAffordance: true };

export function approval(client: lsp.LanguageClient): lsp.StaticFeature {
  const diffs = new Map<string, string>();
  let provider: vscode.Disposable | undefined;

  /** A dialog shows the whole question as text; a notification would cut it and follow its links. */
  async function ask({ question, diff }: ApproveToolParams): Promise<ApproveToolResult> {
    const choices = diff ? [ALLOW, SHOW_DIFF, DENY] : [ALLOW, DENY];
    const options = { modal: true, detail: question };
    let chosen = await vscode.window.showWarningMessage("Toolgist", options, ...choices);
    if (diff && chosen === SHOW_DIFF) {
      const name = `Change ${diffs.size + 1}.diff`;
      diffs.set(name, diff);
      await vscode.window.showTextDocument(vscode.Uri.from({ scheme: DIFF_SCHEME, path: name }));
      // Under a dialog, the diff could not be scrolled.
      chosen = await vscode.window.showWarningMessage(`Allow ${name}?`, ALLOW, DENY);
    }
    return { approved: chosen === ALLOW };
  }

  return {
    fillClientCapabilities(capabilities) {
      capabilities.experimental = { toolgist: { approval: true } };
    },
    initialize() {
      client.onRequest("approveTool", ask);
      provider = vscode.workspace.registerTextDocumentContentProvider(DIFF_SCHEME, {
        provideTextDocumentContent: ({ path }) => diffs.get(path),
      });
    },
    getState: () => ({ kind: "static" }),
    clear: () => void provider?.dispose(),
  };
}
