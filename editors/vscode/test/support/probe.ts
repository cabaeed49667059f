/** The test's end of test/probe, an extension that does what has no button. */

import { build } from "esbuild";
import { copyFile } from "node:fs/promises";
import { createServer } from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createMessageConnection, type MessageConnection } from "vscode-jsonrpc/node";
import { PATIENCE_MS, until } from "./until";

export interface ActiveEditor {
  path: string;
  text: string;
  isDirty: boolean;
  line: number;
  lineText: string;
  column?: number;
}

export async function installProbe(extensions: string): Promise<void> {
  const folder = path.join(extensions, "toolgist-tests.probe-0.0.0");
  await build({
    entryPoints: ["test/probe/extension.ts"],
    outdir: folder,
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });
  await copyFile("test/probe/package.json", path.join(folder, "package.json"));
}

/** Each window, and each reload of one, starts a probe that connects here. */
export class Probes {
  private readonly arrived: Probe[] = [];

  constructor(readonly socket: string) {
    const server = createServer((accepted) => {
      const connection = createMessageConnection(accepted, accepted);
      connection.listen();
      accepted.unref();
      this.arrived.push(new Probe(connection));
    });
    server.listen(socket).unref();
  }

  next(): Promise<Probe> {
    return until("a probe connects", () => this.arrived.shift());
  }
}

export class Probe {
  constructor(private readonly connection: MessageConnection) {}

  invoke(tool: string, input: object): Promise<string> {
    return this.ask("invoke", { name: `toolgist_${tool}`, input });
  }

  /** Sets a user setting, or removes it. */
  configure(name: string, value?: unknown): Promise<void> {
    return this.ask("configure", { name, value });
  }

  execute(command: string): Promise<void> {
    return this.ask("execute", { command });
  }

  /** The problems that the window holds, as `file:line`. */
  problems(): Promise<string[]> {
    return this.ask("problems", {});
  }

  editor(): Promise<ActiveEditor | null> {
    return this.ask("editor", {});
  }

  private ask<Answer>(method: string, params: object): Promise<Answer> {
    const timeout = sleep(PATIENCE_MS, undefined, { ref: false }).then(() => {
      throw new Error(`the probe did not answer ${method} ${JSON.stringify(params)}`);
    });
    return Promise.race([this.connection.sendRequest<Answer>(method, params), timeout]);
  }
}
