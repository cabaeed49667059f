import * as vscode from "vscode";
import { DaemonDown } from "./daemon/daemon";
import { inert, messageOf } from "./text";

/** Runs a command's work, and shows its failure as text. */
export async function reporting(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof DaemonDown)) {
      void vscode.window.showErrorMessage(inert(messageOf(error)));
    }
  }
}
