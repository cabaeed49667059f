/** Other toolgist processes on the editor's store, as an agent in a terminal would start them. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export class Outside {
  private readonly running = new Set<ChildProcessWithoutNullStreams>();

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly root: string,
  ) {}

  /** Gives what it printed, once it has ended. */
  toolgist(words: string[], cwd = this.root): Promise<string> {
    return text(this.start(words, cwd).stdout);
  }

  run(command: string, cwd?: string): Promise<string> {
    return this.toolgist(["run", "--", command], cwd);
  }

  /** One call, through a `toolgist mcp` of its own. */
  async mcp(name: string, input: object): Promise<void> {
    const { stdin, stdout } = this.start(["mcp"], this.root);
    const send = (message: object) =>
      stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
    const clientInfo = { name: "", version: "0" };
    const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
    send({ id: 1, method: "initialize", params: hello });
    for await (const line of createInterface(stdout)) {
      const { id } = JSON.parse(line) as { id?: number };
      if (id === 1) {
        send({ method: "notifications/initialized" });
        send({ id: 2, method: "tools/call", params: { name, arguments: input } });
      } else if (id === 2) {
        stdin.end();
      }
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.running].map(async (child) => child.kill() && once(child, "exit")));
  }

  private start(words: string[], cwd: string): ChildProcessWithoutNullStreams {
    const child = spawn("toolgist", words, { cwd, env: this.env });
    child.stderr.pipe(process.stderr);
    child.once("exit", () => this.running.delete(child));
    this.running.add(child);
    return child;
  }
}
