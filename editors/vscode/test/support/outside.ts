/** Other toolgist processes on the editor's store, as an agent in a terminal would start them. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const AS_AGENT = `
import os, subprocess, sys
from toolgist.agents.agent import load_agent
from toolgist.agents.call import SHELL, HostCall
from toolgist.agents.promise import DEFAULTS, terms_for
from toolgist.agents.recording import recorder_for

agent, command = load_agent(sys.argv[1]), sys.argv[2]
ran = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
call = HostCall(SHELL, {"command": command}, ran.stdout, workspace=os.getcwd(), exit_code=ran.returncode)
with recorder_for(agent, call) as recorder:
    recorder.finish(terms_for(agent, call, DEFAULTS))
`;

export class Outside {
  private readonly running = new Set<ChildProcessWithoutNullStreams>();

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly root: string,
  ) {}

  /** Gives what it printed, once it has ended. */
  toolgist(words: string[], cwd = this.root): Promise<string> {
    return text(this.start("toolgist", words, cwd).stdout);
  }

  run(command: string, cwd?: string): Promise<string> {
    return this.toolgist(["run", "--", command], cwd);
  }

  /** Stores a run under an agent's name, as its adapter does, with no agent's program. */
  async agent(name: string, command: string): Promise<void> {
    await text(this.start("python", ["-c", AS_AGENT, name, command]).stdout);
  }

  /** One call, through a `toolgist mcp` of its own. */
  async mcp(name: string, input: object): Promise<void> {
    const { stdin, stdout } = this.start("toolgist", ["mcp"]);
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

  private start(program: string, words: string[], cwd = this.root): ChildProcessWithoutNullStreams {
    const child = spawn(program, words, { cwd, env: this.env });
    child.stderr.pipe(process.stderr);
    child.once("exit", () => this.running.delete(child));
    this.running.add(child);
    return child;
  }
}
