/** This workspace's newest results, whichever toolgist process made them. */

import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import type { ResultEntry } from "../protocol";
import { messageOf } from "../text";

export const MAX_RESULTS = 50;

export class Results implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly advanced = new vscode.EventEmitter<ResultEntry>();
  private readonly finished = new vscode.EventEmitter<ResultEntry>();
  /** A result was added, or its status changed. */
  readonly onDidChange = this.changed.event;
  /** A call has started or has printed more. */
  readonly onDidAdvance = this.advanced.event;
  /** Not for the results that were already stored when the daemon started. */
  readonly onDidEnd = this.finished.event;

  private readonly byId = new Map<string, ResultEntry>();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly daemon: Daemon) {
    const load = () =>
      this.load().catch((error: unknown) => daemon.log.warn(`listResults: ${messageOf(error)}`));
    this.listeners = vscode.Disposable.from(
      daemon.onResultChanged((entry) => this.take(entry)),
      daemon.onDidChangeState(({ kind }) => (kind === "running" ? load() : this.loseTrack())),
      daemon.onDidChangeFolders(() => {
        this.byId.clear();
        return load();
      }),
    );
  }

  /** Newest first. */
  get entries(): ResultEntry[] {
    return [...this.byId.values()].sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  }

  get running(): ResultEntry[] {
    return this.entries.filter(({ status }) => status === "running");
  }

  get(id: string): ResultEntry | undefined {
    return this.byId.get(id);
  }

  /** The entry of a result that a reply has just named: its notification may be on its way. */
  async endedEntry(id: string): Promise<ResultEntry | undefined> {
    if ((this.get(id)?.status ?? "running") === "running") {
      await this.load();
    }
    return this.get(id);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async load(): Promise<void> {
    if (this.daemon.state.kind === "running") {
      const { results } = await this.daemon.request("listResults", { limit: MAX_RESULTS });
      results.forEach((entry) => this.put(entry));
      this.changed.fire();
    }
  }

  /** A daemon's own calls end with it. The next one tells what became of other processes'. */
  private loseTrack(): void {
    for (const entry of this.running) {
      if (entry.own) {
        const headline = "the daemon stopped";
        this.take({ ...entry, status: "interrupted", headline, inline: "", tail: "" });
      } else {
        this.byId.delete(entry.id);
      }
    }
    this.changed.fire();
  }

  private take(entry: ResultEntry): void {
    const before = this.get(entry.id)?.status;
    this.put(entry);
    const { status } = this.get(entry.id) ?? entry;
    if (status !== before) {
      this.changed.fire();
    }
    if (status === entry.status) {
      (status === "running" ? this.advanced : this.finished).fire(entry);
    }
  }

  private put(entry: ResultEntry): void {
    // A list that was read before a call ended can arrive after the news that it has.
    if (entry.status !== "running" || (this.get(entry.id)?.status ?? "running") === "running") {
      this.byId.set(entry.id, entry);
    }
    const surplus = this.entries.slice(MAX_RESULTS).filter(({ status }) => status !== "running");
    surplus.forEach(({ id }) => this.byId.delete(id));
  }
}
