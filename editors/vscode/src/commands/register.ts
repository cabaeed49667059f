/** Binds the commands of package.json. */

import * as vscode from "vscode";
import { openPathSetting } from "../daemon/supervise";
import { reporting } from "../report";
import type { Services } from "../services";
import { cancel, openOutput, rerun, showModelView, type Target } from "./onResult";
import { run, search, summarizeSelection } from "./start";
import { switchMode } from "./switchMode";

const COMMANDS: Record<string, (services: Services, target: Target) => unknown> = {
  run,
  search,
  cancel,
  rerun,
  summarizeSelection,
  switchMode,
  openOutput,
  showModelView,
  clearProblems,
  setPath: openPathSetting,
  dismiss: ({ inline }) => inline.dismiss(),
  restart: ({ daemon }) => daemon.restart(),
  showLog: ({ daemon }) => daemon.log.show(),
};

export function registerCommands(services: Services): vscode.Disposable[] {
  return Object.entries(COMMANDS).map(([name, handler]) =>
    vscode.commands.registerCommand(`toolgist.${name}`, (target: Target) =>
      reporting(() => handler(services, target)),
    ),
  );
}

async function clearProblems({ daemon, inline }: Services): Promise<void> {
  inline.dismiss();
  await daemon.request("clearProblems", {});
}
