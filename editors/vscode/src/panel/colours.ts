/** Draws an output in the theme's terminal colours, and dims what the model did not get. */

import * as vscode from "vscode";
import {
  type FoldingRange,
  FoldingRangeRequest,
  SemanticTokensRequest,
} from "vscode-languageclient/node";
import { coalesced } from "../coalesced";
import type { Daemon } from "../daemon/daemon";
import { messageOf } from "../text";
import type { Results } from "../results/results";
import { type Style, styledRuns } from "./styles";
import { isPanel } from "./uris";

const REDRAW_MS = 100;
/** For each style. The editor grows slow with many more. */
const MAX_DECORATIONS = 20_000;
const UNSEEN = "unseen";

export function panelColours(daemon: Daemon, results: Results): vscode.Disposable {
  const unseen = vscode.window.createTextEditorDecorationType({
    opacity: "0.55",
    before: {
      color: new vscode.ThemeColor("descriptionForeground"),
      fontStyle: "italic",
      margin: "0 1ch 0 0",
    },
  });
  const types = new Map([[UNSEEN, unseen]]);

  async function paint(editor: vscode.TextEditor): Promise<void> {
    if (daemon.state.kind !== "running") {
      return;
    }
    const { client } = daemon.state;
    const { document } = editor;
    const params = { textDocument: { uri: document.uri.toString() } };
    const [tokens, folds] = await Promise.all([
      client.sendRequest(SemanticTokensRequest.type, params),
      client.sendRequest(FoldingRangeRequest.type, params),
    ]);
    const legend = client.initializeResult?.capabilities.semanticTokensProvider?.legend;
    const ranges = new Map<string, vscode.Range[] | vscode.DecorationOptions[]>();
    ranges.set(UNSEEN, folds?.map((fold) => unseenLines(document, fold)) ?? []);
    for (const [key, { style, runs }] of tokens && legend ? styledRuns(tokens.data, legend) : []) {
      types.set(key, types.get(key) ?? decorationType(style));
      const drawn = runs.slice(0, MAX_DECORATIONS);
      ranges.set(
        key,
        drawn.map(([line, start, end]) => new vscode.Range(line, start, line, end)),
      );
    }
    types.forEach((type, key) => editor.setDecorations(type, ranges.get(key) ?? []));
  }

  const redraw = coalesced(REDRAW_MS, () =>
    Promise.all(vscode.window.visibleTextEditors.filter(isPanel).map(paint)).catch(
      (error: unknown) => daemon.log.warn(`colours: ${messageOf(error)}`),
    ),
  );
  return vscode.Disposable.from(
    vscode.window.onDidChangeVisibleTextEditors(redraw),
    vscode.workspace.onDidChangeTextDocument((change) => isPanel(change) && redraw()),
    // What the model got is known only when a call ends, which need not change the text.
    results.onDidChange(redraw),
    { dispose: () => types.forEach((type) => type.dispose()) },
  );
}

/** A closed fold shows its first line, and nothing of how many more it hides. */
function unseenLines(document: vscode.TextDocument, fold: FoldingRange): vscode.DecorationOptions {
  const count = fold.endLine - fold.startLine + 1;
  const range = new vscode.Range(fold.startLine, 0, fold.endLine, Number.MAX_SAFE_INTEGER);
  const before = { contentText: `${count} unseen lines` };
  return {
    range: document.validateRange(range),
    renderOptions: count > 1 ? { before } : undefined,
  };
}

function decorationType({ colour, attributes }: Style): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    color: colour && new vscode.ThemeColor(colour),
    fontWeight: attributes.includes("bold") ? "bold" : undefined,
    fontStyle: attributes.includes("italic") ? "italic" : undefined,
    textDecoration: attributes.includes("underline") ? "underline" : undefined,
    opacity: attributes.includes("dim") ? "0.7" : undefined,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}
