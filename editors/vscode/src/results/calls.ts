/** Makes tool calls, and remembers enough to cancel or repeat them. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Daemon } from "../daemon/daemon";
import type { Query } from "../pattern";
import type { ResultEntry, ToolResult } from "../protocol";
import { sourceLabel } from "./labels";
import { MAX_RESULTS, type Results } from "./results";

export interface Call {
  tool: string;
  arguments: object;
  /** For a search that the user typed, which covers Untitled tabs too. */
  query?: Query;
}

/** A second write or HTTP request is not the harmless thing that "Re-run" suggests. */
const REPEATABLE_TOOLS = new Set(["bash", "grep", "glob"]);
const HISTORY_KEY = "calls";

export class Calls {
  private readonly unanswered = new Map<string, vscode.CancellationTokenSource>();

  constructor(
    private readonly daemon: Daemon,
    private readonly results: Results,
    private readonly memento: vscode.Memento,
  ) {}

  get isBusy(): boolean {
    return this.unanswered.size > 0 || this.results.running.some(({ own }) => own);
  }

  /** The calls that can be repeated, by tool call id, oldest first. It outlives a reload. */
  get history(): Map<string, Call> {
    return new Map(this.memento.get<[string, Call][]>(HISTORY_KEY, []));
  }

  async execute(call: Call, token?: vscode.CancellationToken): Promise<ToolResult> {
    const toolCallId = randomUUID();
    const source = new vscode.CancellationTokenSource();
    const forwarding = token?.onCancellationRequested(() => source.cancel());
    if (token?.isCancellationRequested) {
      source.cancel();
    }
    this.unanswered.set(toolCallId, source);
    this.remember(toolCallId, call);
    try {
      const params = { tool: call.tool, arguments: call.arguments, toolCallId };
      return await this.daemon.request("executeTool", params, source.token);
    } finally {
      this.unanswered.delete(toolCallId);
      forwarding?.dispose();
      source.dispose();
    }
  }

  /** Whether this very call is waiting for its answer. */
  isRunning(call: Call): boolean {
    const { history } = this;
    const spelled = JSON.stringify(call);
    return [...this.unanswered.keys()].some((id) => JSON.stringify(history.get(id)) === spelled);
  }

  /** Chooses a result's buttons, through the menus in package.json. */
  kindOf({ status, toolCallId }: ResultEntry): "running" | "repeatable" | "ended" {
    if (status === "running") {
      return status;
    }
    return this.history.has(toolCallId) ? "repeatable" : "ended";
  }

  async cancel(entry: ResultEntry): Promise<void> {
    if (!entry.own) {
      const owner = sourceLabel(entry) ?? "another editor window";
      throw new Error(`It runs in ${owner}: stop it there.`);
    }
    const source = this.unanswered.get(entry.toolCallId);
    if (source) {
      source.cancel();
    } else {
      await this.execute({ tool: "bash_stop", arguments: { id: entry.id } });
    }
  }

  private remember(toolCallId: string, call: Call): void {
    if (REPEATABLE_TOOLS.has(call.tool)) {
      const history = [...this.history.set(toolCallId, call)].slice(-MAX_RESULTS);
      void this.memento.update(HISTORY_KEY, history);
    }
  }
}
