/** The daemon as the rest of the extension sees it: always there, or saying why not. */

import * as vscode from "vscode";
import {
  CancellationToken,
  DidChangeConfigurationNotification,
  TextDocumentContentRefreshRequest,
  type TextDocumentContentResult,
  type TextDocumentContentParams,
} from "vscode-languageclient/node";
import type { Notifications, Requests, ResultEntry } from "../protocol";
import { messageOf } from "../text";
import { Client } from "./client";
import { daemonProgram, ProgramMissing } from "./program";
import { type DaemonSettings, daemonSettings, type Manifest, resets } from "./settings";

export type DaemonState =
  | { kind: "starting" }
  | { kind: "running"; client: Client }
  | { kind: "down"; reason: string; isMissing?: boolean };

type Methods = Requests & {
  "workspace/textDocumentContent": {
    params: TextDocumentContentParams;
    result: TextDocumentContentResult;
  };
};

/** The daemon is down, which `onDidChangeState` has already announced. */
export class DaemonDown extends Error {}

const MAX_DEATHS = 5;
const DEATHS_WITHIN_MS = 3 * 60 * 1000;

export class Daemon {
  private readonly stateChanged = new vscode.EventEmitter<DaemonState>();
  private readonly resultChanged = new vscode.EventEmitter<ResultEntry>();
  private readonly outputChanged = new vscode.EventEmitter<string>();
  private readonly reconfigured = new vscode.EventEmitter<void>();
  private readonly foldersChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.stateChanged.event;
  readonly onDidReconfigure = this.reconfigured.event;
  /** Only once the daemon has been told, so that a request made then is about the new ones. */
  readonly onDidChangeFolders = this.foldersChanged.event;
  readonly onResultChanged = this.resultChanged.event;
  /** Gives the address of a document whose text is out of date. */
  readonly onOutputChanged = this.outputChanged.event;

  state: DaemonState = { kind: "starting" };
  private settled = Promise.resolve();
  private settings: DaemonSettings = {};
  private deaths: number[] = [];

  constructor(
    private readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
  ) {}

  /** Waits for a daemon that is starting, and tries again if it is down. */
  async request<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
    token: CancellationToken = CancellationToken.None,
  ): Promise<Methods[Method]["result"]> {
    await (this.state.kind === "down" ? this.restart() : this.settled);
    const { state } = this;
    if (state.kind !== "running") {
      throw new DaemonDown(state.kind === "down" ? state.reason : "The daemon is restarting.");
    }
    try {
      return await state.client.sendRequest(method, params, token);
    } catch (cause) {
      throw state.client.isRunning() && this.state === state
        ? cause
        : new Error("The toolgist daemon ended before it answered.", { cause });
    }
  }

  restart(): Promise<void> {
    this.settled = this.settled.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.settled;
  }

  async stop(): Promise<void> {
    const { state } = this;
    this.enter({ kind: "starting" });
    if (state.kind === "running") {
      // It waits for the daemon's commands, which get two seconds to end.
      await state.client.dispose(5000).catch((error: unknown) => this.log.warn(messageOf(error)));
    }
  }

  async reconfigure(): Promise<void> {
    await this.settled;
    if (this.state.kind === "running") {
      const before = this.settings;
      this.settings = this.userSettings();
      const { client } = this.state;
      await Promise.all(
        [resets(before, this.settings), this.settings].map((settings) =>
          client.sendNotification(DidChangeConfigurationNotification.type, { settings }),
        ),
      );
      this.reconfigured.fire();
    }
  }

  private async start(): Promise<void> {
    try {
      const program = await daemonProgram(this.context.globalStorageUri);
      this.settings = this.userSettings();
      const client: Client = new Client({
        program,
        settings: this.settings,
        log: this.log,
        onClosed: () => this.revive(client),
        onFoldersSent: () => this.foldersChanged.fire(),
      });
      client.onNotification("resultChanged", (sent: Notifications["resultChanged"]["params"]) =>
        this.resultChanged.fire(sent.entry),
      );
      client.onRequest(TextDocumentContentRefreshRequest.type, ({ uri }) =>
        this.outputChanged.fire(uri),
      );
      await client.connect();
      this.enter({ kind: "running", client });
    } catch (error) {
      const reason = `The toolgist daemon could not start: ${messageOf(error)}`;
      this.enter({ kind: "down", reason, isMissing: error instanceof ProgramMissing });
    }
  }

  private revive(dead: Client): void {
    if (this.state.kind !== "running" || this.state.client !== dead) {
      return;
    }
    const now = Date.now();
    this.deaths = [...this.deaths.filter((time) => now - time < DEATHS_WITHIN_MS), now];
    if (this.deaths.length < MAX_DEATHS) {
      this.enter({ kind: "starting" });
      void this.restart();
    } else {
      this.enter({ kind: "down", reason: "The toolgist daemon keeps dying. See its log." });
    }
  }

  private userSettings(): DaemonSettings {
    return daemonSettings(this.context.extension.packageJSON as Manifest);
  }

  private enter(state: DaemonState): void {
    this.state = state;
    this.stateChanged.fire(state);
  }
}
