/** Go to Line and Find over the whole of an output, however little of it is loaded. */

import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import { sourceOf } from "../pattern";
import type { OutputMatch } from "../protocol";
import { askQuery } from "../searchBox";
import { inert } from "../text";
import type { Panel } from "./panel";

const MAX_MATCHES = 1000;

export class Navigation {
  private pattern?: string;

  constructor(
    private readonly daemon: Daemon,
    private readonly panel: Panel,
  ) {}

  async goToLine(id: string, totalLines: number): Promise<void> {
    const wanted = `A line from 1 to ${totalLines.toLocaleString("en")}`;
    const typed = await vscode.window.showInputBox({
      title: "Toolgist: Go to Line",
      prompt: wanted,
      validateInput: (text) => (!text || lineOf(text) >= 1 ? undefined : wanted),
    });
    if (typed) {
      await this.panel.open({ id, line: Math.min(lineOf(typed), totalLines) });
    }
  }

  async find(id: string): Promise<void> {
    const wanted = await askQuery("Toolgist: Find", "the whole output");
    if (!wanted) {
      return;
    }
    const pattern = (wanted.ignore_case ? "(?i)" : "") + sourceOf(wanted);
    const { matches, total } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Searching the output" },
      () => this.daemon.request("searchOutput", { id, pattern, limit: MAX_MATCHES }),
    );
    this.pattern = pattern;
    if (total === 0) {
      void vscode.window.showInformationMessage(inert(`No match for "${wanted.pattern}".`));
      return;
    }
    const items = matches.map((match) => {
      return { label: inert(match.text), description: `line ${match.line}`, match };
    });
    const part =
      total > matches.length ? `The first ${matches.length.toLocaleString("en")} of ` : "";
    const title = `${part}${total.toLocaleString("en")} matching lines`;
    const chosen = total === 1 ? items[0] : await vscode.window.showQuickPick(items, { title });
    if (chosen) {
      await this.open(id, chosen.match);
    }
  }

  /** To the next or the previous match of the last search, wrapping round at either end. */
  async step(id: string, from: number, totalLines: number, backward: boolean): Promise<void> {
    const { pattern } = this;
    if (pattern !== undefined) {
      for (const offset of backward ? [from, totalLines + 1] : [from + 1, 1]) {
        const params = { id, pattern, offset, backward, limit: 1 };
        const [match] = (await this.daemon.request("searchOutput", params)).matches;
        if (match) {
          return this.open(id, match);
        }
      }
    }
    return this.find(id);
  }

  private open(id: string, { line, column }: OutputMatch): Promise<void> {
    return this.panel.open({ id, line, column });
  }
}

/** With or without separators, as in `500,000`. Anything else is not a number. */
function lineOf(text: string): number {
  return /^[\d,_\s]+$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN;
}
