/**
 * A search's matches in Untitled tabs, as further rows of its output. The extension finds them
 * itself, so that text which was never saved reaches neither the store nor a model.
 */

import * as vscode from "vscode";
import { type Query, regExpOf } from "../pattern";
import { MAX_RESULTS } from "../results/results";
import { clipped } from "../text";
import { PANEL_SCHEME, resultIdOf } from "./uris";

const MAX_MATCHES = 20_000;
const LINE_LENGTH = 500;

interface Match {
  place: string;
  text: string;
  target: vscode.Uri;
}

export class UntitledMatches implements vscode.Disposable {
  private readonly byResult = new Map<string, Match[]>();
  private readonly provider = vscode.languages.registerDocumentLinkProvider(
    { scheme: PANEL_SCHEME },
    { provideDocumentLinks: (document) => this.links(document) },
  );

  /** Adds the matches to a result, and counts them. */
  search(id: string, query: Query): number {
    const pattern = regExpOf(query);
    const tabs = vscode.workspace.textDocuments.filter(({ isUntitled }) => isUntitled);
    const matches = tabs.flatMap((tab) => [...matchesIn(tab, pattern)]).slice(0, MAX_MATCHES);
    this.byResult.set(id, matches);
    [...this.byResult.keys()].slice(0, -MAX_RESULTS).forEach((old) => this.byResult.delete(old));
    return matches.length;
  }

  /** The text that follows the output at this address. */
  rowsAfter(uri: vscode.Uri): string {
    return this.of(uri)
      .map(({ place, text }) => `${place}:${text}\n`)
      .join("");
  }

  dispose(): void {
    this.provider.dispose();
  }

  private of(uri: vscode.Uri): Match[] {
    return this.byResult.get(resultIdOf(uri) ?? "") ?? [];
  }

  private links({ uri, lineCount }: vscode.TextDocument): vscode.DocumentLink[] {
    return this.of(uri).map(({ place, target }, index, all) => {
      const row = lineCount - 1 - all.length + index;
      return new vscode.DocumentLink(new vscode.Range(row, 0, row, place.length), target);
    });
  }
}

function* matchesIn(tab: vscode.TextDocument, pattern: RegExp): Generator<Match> {
  for (let row = 0; row < tab.lineCount; row++) {
    const { text } = tab.lineAt(row);
    const column = text.search(pattern);
    if (column >= 0) {
      yield {
        place: `${tab.uri.path}:${row + 1}`,
        text: text.length > LINE_LENGTH ? clipped(text.slice(column), LINE_LENGTH) : text,
        target: tab.uri.with({ fragment: `L${row + 1},${column + 1}` }),
      };
    }
  }
}
