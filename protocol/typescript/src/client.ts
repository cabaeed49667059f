/** Starts the daemon and makes typed requests of it. */

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { stat } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Connection } from "./connection.js";
import type {
  ApproveToolParams,
  ApproveToolResult,
  ExecuteToolParams,
  Notifications,
  Requests,
  ToolProgress,
  ToolResult,
} from "./protocol.js";

/** Whether the person allows a call. `signal` aborts if the call is cancelled in the meantime. */
export type Approve = (call: ApproveToolParams, signal: AbortSignal) => boolean | Promise<boolean>;

export interface ConnectOptions {
  /** The workspace's folders; by default the working folder. */
  roots?: readonly string[];
  settings?: Record<string, unknown>;
  /** Decides on each call whose permission is "ask". Without it, such calls are denied. */
  approve?: Approve;
  /** By default `toolgist serve`, found on the PATH. */
  command?: readonly [string, ...string[]];
  /** Added to the environment of the daemon and its commands. */
  env?: Record<string, string>;
}

export interface CallOptions {
  /** Aborting it makes the call return a `cancelled` result, with the output so far. */
  signal?: AbortSignal;
  onProgress?: (progress: ToolProgress) => void;
}

/** Starts a daemon, which runs until the client is closed or this process ends. */
export async function connect(options: ConnectOptions = {}): Promise<Client> {
  const { roots = ["."], settings = {}, command = ["toolgist", "serve"], approve } = options;
  const folders = roots.map((root) => path.resolve(root));
  for (const folder of folders) {
    const found = await stat(folder).catch(() => undefined);
    if (!found?.isDirectory()) throw new Error(`the root ${folder} is not a folder`);
  }
  const [program, ...args] = command;
  const env = { ...process.env, ...options.env };
  const daemon = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"], env });
  await once(daemon, "spawn").catch((cause: unknown) => {
    const advice = "install toolgist, or give its path in `command`";
    throw new Error(`${program} could not be started: ${advice}`, { cause });
  });
  const connection = new Connection(daemon);
  connection.answer("approveTool", async (call: ApproveToolParams, signal) => {
    return { approved: (await approve?.(call, signal)) === true } satisfies ApproveToolResult;
  });
  try {
    await connection.request("initialize", {
      processId: process.pid,
      capabilities: { experimental: { toolgist: { approval: approve !== undefined } } },
      workspaceFolders: folders.map((folder) => ({
        uri: pathToFileURL(folder).href,
        name: path.basename(folder),
      })),
      initializationOptions: settings,
    });
    await connection.notify("initialized", {});
  } catch (error) {
    await connection.close();
    throw error;
  }
  return new Client(connection);
}

/** Made by `connect`. Requests may run at the same time. */
export class Client {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Any request of the protocol, such as `fitContext` or `readOutput`. */
  request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
    signal?: AbortSignal,
  ): Promise<Requests[Method]["result"]> {
    return this.#connection.request(method, params, signal);
  }

  /** Calls `listener` with each such notification, until the returned function is called. */
  on<Method extends keyof Notifications>(
    method: Method,
    listener: (params: Notifications[Method]["params"]) => void,
  ): () => void {
    return this.#connection.listen(method, listener);
  }

  /** Runs a tool. `onProgress` goes on being called until a background command ends. */
  async executeTool(params: ExecuteToolParams, options: CallOptions = {}): Promise<ToolResult> {
    const toolCallId = params.toolCallId ?? `call_${randomUUID()}`;
    const stopProgress = this.on("toolProgress", (progress) => {
      if (progress.toolCallId === toolCallId) options.onProgress?.(progress);
    });
    const stopEnd = this.on("toolFinished", (result) => {
      if (result.toolCallId === toolCallId) stop();
    });
    function stop() {
      stopProgress();
      stopEnd();
    }
    let result: ToolResult | undefined;
    try {
      result = await this.request("executeTool", { ...params, toolCallId }, options.signal);
      return result;
    } finally {
      if (result?.status !== "running") stop();
    }
  }

  /** Waits for the end of a background command that this client started. */
  async finished(id: string): Promise<ToolResult> {
    let stop: (() => void) | undefined;
    const ended = new Promise<ToolResult>((resolve) => {
      stop = this.on("toolFinished", (result) => {
        if (result.id === id) resolve(result);
      });
    });
    try {
      const now = await this.request("getResult", { id });
      return now.status === "running" ? await this.#connection.whileAlive(ended) : now;
    } finally {
      stop?.();
    }
  }

  /** Changes these settings, from the next request on. */
  configure(settings: Record<string, unknown>): Promise<void> {
    return this.#connection.notify("workspace/didChangeConfiguration", { settings });
  }

  /** Ends the daemon, which first stops its commands. */
  close(): Promise<void> {
    return this.#connection.close();
  }
}
