/** The addresses of a result's documents. The daemon reads the id and the range, not the name. */

import path from "node:path";
import * as vscode from "vscode";

export const PANEL_SCHEME = "toolgist";
export const MODEL_SCHEME = "toolgist-model";

const RANGE = /\.((lines|bytes)-(\d+)-\d+)\.\w+$/;

/** Where to open a result's output. */
export interface Place {
  id: string;
  /** By the output's own numbers. */
  line?: number;
  column?: number;
  /** Part of a large output, such as `lines-500-900`. */
  range?: string;
}

export interface Named {
  id: string;
  uri: string;
  startedAt?: string;
}

export function outputUri(result: Named, range?: string): vscode.Uri {
  const uri = vscode.Uri.parse(result.uri);
  const ending = (range ? `.${range}` : "") + path.posix.extname(uri.path);
  return uri.with({ path: stem(result) + ending });
}

export function modelViewUri(result: Named): vscode.Uri {
  const parts = { scheme: MODEL_SCHEME, path: `${stem(result)}, as the model saw it` };
  return vscode.Uri.parse(result.uri).with(parts);
}

export function isPanel({ document }: { document: vscode.TextDocument }): boolean {
  return document.uri.scheme === PANEL_SCHEME;
}

export function resultIdOf(uri: vscode.Uri): string | undefined {
  return [PANEL_SCHEME, MODEL_SCHEME].includes(uri.scheme) ? uri.path.split("/")[1] : undefined;
}

export function firstLineOf(uri: vscode.Uri): number {
  const [, , unit, first] = RANGE.exec(uri.path) ?? [];
  return unit === "lines" ? Number(first) : 1;
}

/** A link that opens in the panel. One to the document itself would open in any other column. */
export function openLink(place: Place): vscode.Uri {
  const query = JSON.stringify([place]);
  return vscode.Uri.from({ scheme: "command", path: "toolgist.openOutput", query });
}

export function placeOfLink({ query }: vscode.Uri): Place {
  return (JSON.parse(query) as [Place])[0];
}

export function inPanel(link: vscode.DocumentLink): vscode.DocumentLink {
  const id = link.target && resultIdOf(link.target);
  if (link.target && id) {
    link.target = openLink({ id, range: RANGE.exec(link.target.path)?.[1] });
    link.tooltip = "Open these lines";
  }
  return link;
}

/** The tabs of several runs of one program differ by their time. */
function stem({ id, uri, startedAt }: Named): string {
  const { dir, name } = path.posix.parse(vscode.Uri.parse(uri).path);
  return `${dir}/${name} ${startedAt ? new Date(startedAt).toLocaleTimeString("en-GB") : id}`;
}
