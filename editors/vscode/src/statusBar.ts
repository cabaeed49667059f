/** The tokens saved, the mode, and whether the daemon is up. */

import * as vscode from "vscode";
import { coalesced } from "./coalesced";
import type { Daemon } from "./daemon/daemon";
import { userValue } from "./daemon/settings";
import type { Savings } from "./protocol";
import { savingsLabel, tokensLabel } from "./results/labels";
import type { Results } from "./results/results";
import { messageOf } from "./text";

const REDRAW_MS = 200;

export function statusBar(daemon: Daemon, results: Results): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("savings", vscode.StatusBarAlignment.Right);
  item.name = "Toolgist";

  function draw(text: string, tooltip: string, command: string): void {
    Object.assign(item, { text, tooltip, command });
    item.show();
  }

  async function update(): Promise<void> {
    const { state } = daemon;
    if (state.kind === "down") {
      draw("$(warning) toolgist", `${state.reason}\nClick to try again.`, "toolgist.restart");
    } else if (state.kind === "starting") {
      draw("$(loading~spin) toolgist", "Starting the daemon", "toolgist.showLog");
    } else {
      const { total } = await daemon.request("getStats", {});
      const mode = userValue("mode");
      const text = savingsLabel(total) + (typeof mode === "string" ? ` · ${mode}` : "");
      const icon = results.running.length > 0 ? "$(loading~spin)" : "$(fold)";
      draw(`${icon} ${text}`, account(total), "toolgist.switchMode");
    }
  }

  const redraw = coalesced(REDRAW_MS, () =>
    update().catch((error: unknown) => daemon.log.warn(`getStats: ${messageOf(error)}`)),
  );
  return vscode.Disposable.from(
    item,
    daemon.onDidChangeState(redraw),
    results.onDidChange(redraw),
    daemon.onDidReconfigure(redraw),
  );
}

function account(total: Savings): string {
  return [
    `Tool calls: ${total.calls}`,
    `Without toolgist: ${tokensLabel(total.baselineTokens)}`,
    `For the model: ${tokensLabel(total.llmTokens)}`,
    `Read back later: ${tokensLabel(total.recallTokens)}`,
    ...(total.unmeasuredCalls > 0 ? [`Calls not counted: ${total.unmeasuredCalls}`] : []),
    "Click to switch between summary, brief and plain.",
  ].join("\n");
}
