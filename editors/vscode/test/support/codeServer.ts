/** A code-server of the test's own: on loopback, in scratch folders, with the .vsix installed. */

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, realpath, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import which from "which";
import { installProbe } from "./probe";
import { until } from "./until";

const SETTINGS = {
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.settings.enableNaturalLanguageSearch": false,
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

const FLAGS = [
  "--auth=none",
  "--bind-addr=127.0.0.1:0",
  "--disable-proxy",
  "--disable-telemetry",
  "--disable-update-check",
  "--disable-workspace-trust",
];

export interface CodeServer {
  url: string;
  /** That of its terminals. */
  env: NodeJS.ProcessEnv;
  stop(): Promise<void>;
}

export async function startCodeServer(
  scratch: string,
  probeSocket: string,
  settings: object,
): Promise<CodeServer> {
  const [data, extensions] = [path.join(scratch, "data"), path.join(scratch, "extensions")];
  const [program, ...entry] = await command();
  const args = [...entry, `--user-data-dir=${data}`, `--extensions-dir=${extensions}`];
  const env = environment(scratch, probeSocket);
  await mkdir(path.join(data, "User"), { recursive: true });
  const userSettings = JSON.stringify({ ...SETTINGS, ...settings });
  await writeFile(path.join(data, "User", "settings.json"), userSettings);
  await installProbe(extensions);
  const vsix = path.resolve("toolgist.vsix");
  await promisify(execFile)(program, [...args, "--install-extension", vsix], { env });

  const server = spawn(program, [...args, ...FLAGS], { env, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  let output = "";
  for (const stream of [server.stdout, server.stderr]) {
    stream.on("data", (chunk: Buffer) => (output += chunk.toString()));
  }
  const stop = async () => {
    server.kill();
    await exited;
  };
  try {
    const url = await until("code-server listens", () => {
      if (server.exitCode !== null) {
        throw new Error(`code-server ended:\n${output}`);
      }
      return /http:\/\/127\.0\.0\.1:\d+\//.exec(output)?.[0];
    });
    return { url, env, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** conda-forge's launcher takes any `node` on PATH, and splits arguments at spaces. */
async function command(): Promise<[string, ...string[]]> {
  const launcher = await realpath(await which("code-server"));
  const prefix = path.dirname(path.dirname(launcher));
  const entry = path.join(prefix, "share", "code-server", "out", "node", "entry.js");
  return existsSync(entry) ? [path.join(prefix, "bin", "node"), entry] : [launcher];
}

function environment(scratch: string, probeSocket: string): NodeJS.ProcessEnv {
  return {
    PATH: [path.resolve("../../.venv/bin"), process.env.PATH].join(path.delimiter),
    HOME: path.join(scratch, "home"),
    LANG: "C.UTF-8",
    EXTENSIONS_GALLERY: "{}",
    PROBE_SOCKET: probeSocket,
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
    PYTHONDONTWRITEBYTECODE: "1",
    TOOLGIST_STATE_DIR: path.join(scratch, "state"),
    VSCODE_CLI: "1", // Else it takes PATH from a login shell.
  };
}
