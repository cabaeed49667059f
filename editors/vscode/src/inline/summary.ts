/**
 * The newest failed result, under its first failing line in each file. It is drawn from the
 * daemon's problems, so it goes when they do. A comment thread, since a decoration has one line.
 * A thread moves the lines below it, so in a file that is being typed in it comes collapsed.
 */

import * as vscode from "vscode";
import { coalesced } from "../coalesced";
import { extensionSetting } from "../daemon/settings";
import type { ResultEntry } from "../protocol";
import type { Calls } from "../results/calls";
import { caption, details, outcomeLabel, sourceLabel } from "../results/labels";
import { errorsIn, type Problem } from "../results/problems";
import type { Results } from "../results/results";
import { clipped } from "../text";
import { PAUSE_MS, Typing } from "./typing";

const REDRAW_MS = 50;
const MAX_FILES = 20;
const MAX_LINES = 3;
const LINE_LENGTH = 300;
const { Collapsed, Expanded } = vscode.CommentThreadCollapsibleState;

interface Shown {
  thread: vscode.CommentThread;
  id: string;
  body: string;
}

export class InlineSummary implements vscode.Disposable {
  private readonly drawn = new vscode.EventEmitter<void>();
  readonly onDidDraw = this.drawn.event;

  private readonly controller = vscode.comments.createCommentController("toolgist", "Toolgist");
  private readonly listeners: vscode.Disposable;
  /** The results that failed since the last dismissal, oldest first. */
  private failed: ResultEntry[] = [];
  private readonly byFile = new Map<string, Shown>();
  private atCursor?: Shown;
  private readonly typing = new Typing();
  private readonly drawLater = coalesced(PAUSE_MS, () => this.draw());

  constructor(
    results: Results,
    private readonly calls: Calls,
  ) {
    const redraw = coalesced(REDRAW_MS, () => this.draw());
    this.listeners = vscode.Disposable.from(
      this.typing,
      results.onDidEnd((entry) => {
        if (entry.status !== "ok") {
          this.failed = [...this.failed.filter(({ id }) => results.get(id)), entry];
          redraw();
        }
      }),
      vscode.languages.onDidChangeDiagnostics(redraw),
      vscode.workspace.onDidChangeConfiguration(redraw),
    );
  }

  idOf(thread: vscode.CommentThread): string | undefined {
    return [this.atCursor, ...this.byFile.values()].find((one) => one?.thread === thread)?.id;
  }

  isShowing(id: string, uri: vscode.Uri): boolean {
    return this.atCursor?.id === id || this.expandedIn(uri.toString())?.id === id;
  }

  /** The failing line of this file that the summary is under. */
  lineIn(uri: vscode.Uri): number | undefined {
    return this.expandedIn(uri.toString())?.thread.range?.start.line;
  }

  /** For the user's own call, when it has no failing line. */
  showAtCursor(entry: ResultEntry, { document, selection }: vscode.TextEditor): void {
    this.atCursor?.thread.dispose();
    const { line } = selection.active;
    const range = new vscode.Range(line, 0, line, 0);
    this.atCursor = this.show(entry, document.uri, range, details(entry).join("\n"));
    this.drawn.fire();
  }

  dismiss(): void {
    this.atCursor?.thread.dispose();
    this.atCursor = undefined;
    this.failed = [];
    this.typing.forget();
    this.draw();
  }

  dispose(): void {
    this.listeners.dispose();
    this.controller.dispose();
  }

  private draw(): void {
    const errors = this.failed.length > 0 && extensionSetting("inlineSummary") ? errorsIn() : [];
    const entry = this.failed.findLast(({ id }) => errors.some((one) => one.reported.id === id));
    const own = errors.filter(({ reported }) => reported.id === entry?.id);
    const files = [...new Set(own.map(({ uri }) => uri.toString()))].slice(0, MAX_FILES);
    for (const [file, { thread }] of this.byFile) {
      if (!files.includes(file) && !this.mustWait(file)) {
        thread.dispose();
        this.byFile.delete(file);
      }
    }
    for (const file of files) {
      const [first, ...others] = own.filter(({ uri }) => uri.toString() === file);
      if (entry && first) {
        this.place(
          entry,
          first,
          others.filter(({ line }) => line === first.line),
        );
      }
    }
    this.drawn.fire();
  }

  /** A thread that is already right stays, since the user may have collapsed it. */
  private place(entry: ResultEntry, first: Problem, onItsLine: Problem[]): void {
    const lines = [first, ...onItsLine].map(({ message }) => clipped(message, LINE_LENGTH));
    if (lines.length > MAX_LINES) {
      lines.splice(MAX_LINES - 1, Infinity, `and ${lines.length - MAX_LINES + 1} more`);
    }
    const [file, body] = [first.uri.toString(), lines.join("\n")];
    const old = this.byFile.get(file);
    const range = new vscode.Range(first.line, 0, first.line, 0);
    const takesSameRoom =
      old?.thread.range?.start.line === first.line && old.body.split("\n").length === lines.length;
    if (old?.id === entry.id && old.body === body) {
      old.thread.range = range;
    } else if (old && takesSameRoom && this.typing.hasBegunIn(file)) {
      this.byFile.set(file, this.fill(old.thread, entry, body));
    } else if (!this.mustWait(file)) {
      old?.thread.dispose();
      this.byFile.set(file, this.show(entry, first.uri, range, body, this.typing.hasBegunIn(file)));
    }
  }

  private expandedIn(file: string): Shown | undefined {
    const shown = this.byFile.get(file);
    return shown?.thread.collapsibleState === Expanded ? shown : undefined;
  }

  /** Taking a thread away would move the line that is being typed, so that waits for a pause. */
  private mustWait(file: string): boolean {
    const waits = this.typing.goesOnIn(file) && this.expandedIn(file) !== undefined;
    if (waits) {
      this.drawLater();
    }
    return waits;
  }

  private show(
    entry: ResultEntry,
    uri: vscode.Uri,
    range: vscode.Range,
    body: string,
    isCollapsed = false,
  ): Shown {
    const thread = this.controller.createCommentThread(uri, range, [comment(entry, body)]);
    thread.canReply = false;
    thread.collapsibleState = isCollapsed ? Collapsed : Expanded;
    return this.fill(thread, entry, body);
  }

  private fill(thread: vscode.CommentThread, entry: ResultEntry, body: string): Shown {
    thread.comments = [comment(entry, body)];
    thread.label = caption(entry);
    thread.contextValue = this.calls.kindOf(entry);
    return { thread, id: entry.id, body };
  }
}

function comment(entry: ResultEntry, body: string): vscode.Comment {
  return {
    author: { name: sourceLabel(entry) ?? "toolgist" },
    label: outcomeLabel(entry),
    body, // A string is shown as text.
    mode: vscode.CommentMode.Preview,
  };
}
