/** Keeps the daemon in step with the settings, and tells the user when it is down. */

import * as vscode from "vscode";
import { inert } from "../text";
import type { Daemon } from "./daemon";
import { locate } from "./program";

export function supervise(daemon: Daemon, isBusy: () => boolean): vscode.Disposable {
  async function startIfInstalled(): Promise<void> {
    const { state } = daemon;
    if (state.kind === "down" && state.isMissing && (await locate().catch(() => false))) {
      await daemon.restart();
    }
  }

  return vscode.Disposable.from(
    daemon.onDidChangeState((state) => {
      void vscode.commands.executeCommand(
        "setContext",
        "toolgist.unavailable",
        state.kind === "down",
      );
      if (state.kind === "down") {
        explain(daemon, state.reason);
      }
    }),
    // The user installs it in a terminal, in this window or outside it.
    vscode.window.onDidEndTerminalShellExecution(startIfInstalled),
    vscode.window.onDidChangeWindowState(startIfInstalled),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("toolgist")) {
        await daemon.reconfigure();
      }
      if (
        change.affectsConfiguration("toolgist.path") &&
        (!isBusy() || (await agreesToRestart()))
      ) {
        await daemon.restart();
      }
    }),
  );
}

/** A remote window lists a machine's settings apart from the user's. */
export async function openPathSetting(): Promise<void> {
  const command = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
  await vscode.commands.executeCommand(`workbench.action.${command}`, { query: "toolgist.path" });
}

/** As progress, which is the only notification that an extension can take away again. */
function explain(daemon: Daemon, reason: string): void {
  daemon.log.error(reason);
  const links = [
    "[Set Path](command:toolgist.setPath)",
    "[Try Again](command:toolgist.restart)",
    "[Show Log](command:toolgist.showLog)",
  ];
  const title = `${inert(reason)} ${links.join(" · ")}`;
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  void vscode.window.withProgress(options, async (progress) => {
    progress.report({ increment: 100 });
    let listener: vscode.Disposable | undefined;
    await new Promise((resolve) => (listener = daemon.onDidChangeState(resolve)));
    listener?.dispose();
  });
}

async function agreesToRestart(): Promise<boolean> {
  const question = "The new toolgist.path takes a restart, which stops the running commands.";
  return (await vscode.window.showInformationMessage(question, "Restart Now")) !== undefined;
}
