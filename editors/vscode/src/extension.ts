import * as vscode from "vscode";
import { registerCommands } from "./commands/register";
import { Daemon } from "./daemon/daemon";
import { supervise } from "./daemon/supervise";
import { activityNote, failureNotes } from "./inline/notes";
import { InlineSummary } from "./inline/summary";
import { languageModelTools } from "./languageModelTools";
import { panelColours } from "./panel/colours";
import { closeColumnAfterReload, unlockEmptyColumn } from "./panel/columns";
import { panelContent } from "./panel/content";
import { followOutput } from "./panel/follow";
import { largeOutputs } from "./panel/large";
import { modelView } from "./panel/modelView";
import { Panel } from "./panel/panel";
import { UntitledMatches } from "./panel/untitled";
import { Calls } from "./results/calls";
import { Results } from "./results/results";
import { resultsView } from "./results/view";
import { statusBar } from "./statusBar";
import type { Declaration } from "./toolNames";

let daemon: Daemon | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Toolgist", { log: true });
  daemon = new Daemon(context, log);
  const results = new Results(daemon);
  const calls = new Calls(daemon, results, context.workspaceState);
  const inline = new InlineSummary(results, calls);
  const panel = new Panel(daemon, results);
  const untitled = new UntitledMatches();
  const services = { daemon, results, calls, inline, panel, untitled };
  const { contributes } = context.extension.packageJSON as {
    contributes: { languageModelTools: Declaration[] };
  };

  context.subscriptions.push(
    log,
    results,
    inline,
    untitled,
    failureNotes(inline),
    activityNote(results, inline),
    supervise(daemon, () => calls.isBusy),
    resultsView(results, calls),
    statusBar(daemon, results),
    modelView(daemon, results),
    panelContent(daemon, untitled),
    largeOutputs(daemon, panel),
    panelColours(daemon, results),
    followOutput(),
    closeColumnAfterReload(context.workspaceState),
    unlockEmptyColumn(),
    languageModelTools(contributes.languageModelTools, services),
    ...registerCommands(services),
  );
  void daemon.restart();
}

export async function deactivate(): Promise<void> {
  await daemon?.stop();
}
