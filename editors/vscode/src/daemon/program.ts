/** Finds the `toolgist` program, and says how to start it. */

import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import which from "which";
import { ripgrepFolder } from "./ripgrep";
import { extensionSetting } from "./settings";

export class ProgramMissing extends Error {}

export async function daemonProgram(storage: vscode.Uri): Promise<Executable> {
  return {
    command: await locate(),
    // Chat models have large contexts. The `toolgist.profile` setting overrides this flag.
    args: ["serve", "--profile", "roomy"],
    options: { cwd: await workingFolder(storage), env: environment() },
  };
}

export async function locate(): Promise<string> {
  const name =
    extensionSetting("path")
      .trim()
      .replace(/^~(?=[\\/])/, homedir()) || "toolgist";
  // pipx and uv install there, and a desktop session often leaves it off PATH.
  const folders = pathWith(path.join(homedir(), ".local", "bin"));
  const found = await which(name, { path: folders, nothrow: true });
  if (found === null) {
    const problem = path.isAbsolute(name) ? "is not a program" : "is not on PATH";
    const advice = 'Run "pipx install ." in a clone of toolgist, or set toolgist.path.';
    throw new ProgramMissing(`"${name}" ${problem}. ${advice}`);
  }
  return path.resolve(found);
}

/** With no workspace, the daemon's working folder is its root, so it gets an empty one. */
async function workingFolder(storage: vscode.Uri): Promise<string> {
  const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => existsSync(uri.fsPath));
  if (folder) {
    return folder.uri.fsPath;
  }
  const empty = path.join(storage.fsPath, "empty");
  await mkdir(empty, { recursive: true });
  return empty;
}

function environment(): NodeJS.ProcessEnv {
  const ripgrep = ripgrepFolder(vscode.env.appRoot);
  return {
    ...process.env,
    PATH: ripgrep ? pathWith(ripgrep) : process.env.PATH,
    // Inherited by a command, it would make any Electron app run as plain Node.js.
    ELECTRON_RUN_AS_NODE: undefined,
  };
}

function pathWith(last: string): string {
  return [process.env.PATH, last].filter(Boolean).join(path.delimiter);
}
