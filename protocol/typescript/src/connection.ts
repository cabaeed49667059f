/** JSON-RPC over the pipes of the daemon's process, with Node's signals and plain errors. */

import type { ChildProcessByStdio } from "node:child_process";
import { EventEmitter, once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import {
  type CancellationToken,
  CancellationTokenSource,
  createMessageConnection,
  ErrorCodes,
  type MessageConnection,
  ResponseError,
} from "vscode-jsonrpc/node";

const EXIT_MILLISECONDS = 10_000;
const MAX_DRAIN_TICKS = 10_000;
const LOST: number[] = [ErrorCodes.MessageWriteError, ErrorCodes.PendingResponseRejected];

/** The daemon refused a request. A tool that fails is a `ToolResult`, never this. */
export class RequestError extends Error {
  override name = "RequestError";

  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** The daemon ended before it replied. */
export class DaemonExitedError extends Error {
  override name = "DaemonExitedError";
}

export class Connection {
  readonly #daemon: ChildProcessByStdio<Writable, Readable, null>;
  readonly #rpc: MessageConnection;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #exited: Promise<DaemonExitedError>;

  constructor(daemon: ChildProcessByStdio<Writable, Readable, null>) {
    this.#daemon = daemon;
    this.#rpc = createMessageConnection(daemon.stdout, daemon.stdin);
    this.#rpc.onNotification((method, params) => void this.#events.emit(method, params));
    this.#rpc.listen();
    this.#exited = this.#awaitExit();
  }

  async request<Result>(method: string, params: object, signal?: AbortSignal): Promise<Result> {
    const source = new CancellationTokenSource();
    const cancel = () => source.cancel();
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await this.#rpc.sendRequest<Result>(method, params, source.token);
    } catch (error) {
      throw await this.#explain(error);
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  async notify(method: string, params: object): Promise<void> {
    try {
      await this.#rpc.sendNotification(method, params);
    } catch (error) {
      throw await this.#explain(error);
    }
  }

  /** Returns the function that removes the listener. */
  listen(method: string, listener: (params: never) => void): () => void {
    // One listener that throws must not keep the notification from the others.
    const guarded = (params: unknown) => {
      try {
        listener(params as never);
      } catch (error) {
        console.error(`the listener for ${method} threw`, error);
      }
    };
    this.#events.on(method, guarded);
    return () => void this.#events.off(method, guarded);
  }

  /** `signal` aborts when the daemon no longer wants the answer. */
  answer(method: string, handler: (params: never, signal: AbortSignal) => Promise<object>): void {
    this.#rpc.onRequest(method, async (params: unknown, token: CancellationToken) => {
      const withdrawn = new AbortController();
      const withdraw = () => withdrawn.abort();
      const causes = [token.onCancellationRequested(withdraw), this.#rpc.onClose(withdraw)];
      try {
        return await handler(params as never, withdrawn.signal);
      } finally {
        for (const cause of causes) cause.dispose();
      }
    });
  }

  whileAlive<Value>(awaited: Promise<Value>): Promise<Value> {
    return Promise.race([awaited, this.#exited.then((error) => Promise.reject(error))]);
  }

  /** At the end of its input the daemon stops its commands and exits. */
  async close(): Promise<void> {
    this.#daemon.stdin.end();
    const timer = setTimeout(() => this.#daemon.kill("SIGKILL"), EXIT_MILLISECONDS);
    await this.#exited;
    clearTimeout(timer);
  }

  async #awaitExit(): Promise<DaemonExitedError> {
    const [code, signal] = (await once(this.#daemon, "close")) as [number | null, string | null];
    // The last replies have been read, but vscode-jsonrpc hands over only one at each tick.
    for (let tick = 0; tick < MAX_DRAIN_TICKS && this.#rpc.hasPendingResponse(); tick++) {
      await setImmediate();
    }
    this.#rpc.dispose();
    return new DaemonExitedError(`the daemon exited with ${signal ?? `code ${String(code)}`}`);
  }

  async #explain(error: unknown): Promise<unknown> {
    if (error instanceof ResponseError && !LOST.includes(error.code)) {
      return new RequestError(error.code, error.message);
    }
    // With the pipe still open, the fault is in the params, such as a BigInt or a circle.
    const isOpen = this.#daemon.stdin.writable && this.#daemon.stdout.readable;
    return isOpen ? error : await this.#exited;
  }
}
