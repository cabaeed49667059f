/** Serves the text that the model got, as a read-only document. */

import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import type { Results } from "../results/results";
import { MODEL_SCHEME, resultIdOf } from "./uris";

export function modelView(daemon: Daemon, results: Results): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(MODEL_SCHEME, {
      onDidChange: changed.event,
      async provideTextDocumentContent(uri, token) {
        const result = await daemon.request("getResult", { id: resultIdOf(uri) ?? "" }, token);
        return result.llmContent;
      },
    }),
    // One that was opened while its call ran has a new text when the call ends.
    results.onDidChange(() => {
      const open = vscode.workspace.textDocuments;
      open.filter(({ uri }) => uri.scheme === MODEL_SCHEME).forEach(({ uri }) => changed.fire(uri));
    }),
  );
}
