/** One connection to one daemon process. */

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { inPanel, PANEL_SCHEME } from "../panel/uris";
import { linkToOutput } from "../results/problems";
import { inert } from "../text";
import { approval } from "./approval";
import { applyEdit, fileSync } from "./buffers";
import type { DaemonSettings } from "./settings";

const PROTOCOL_VERSION = 1;
const START_SECONDS = 60;

export interface ClientOptions {
  program: lsp.Executable;
  settings: DaemonSettings;
  log: vscode.LogOutputChannel;
  onClosed: () => void;
  onFoldersSent: () => void;
}

export class Client extends lsp.LanguageClient {
  constructor({ program, settings, log, onClosed, onFoldersSent }: ClientOptions) {
    super("toolgist", "Toolgist", program, {
      documentSelector: [{ scheme: PANEL_SCHEME }],
      diagnosticCollectionName: "toolgist",
      initializationOptions: settings,
      initializationFailedHandler: () => false,
      outputChannel: log,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => {
          onClosed();
          return { action: lsp.CloseAction.DoNotRestart, handled: true, message: "It has ended." };
        },
      },
      middleware: {
        workspace: {
          handleApplyEdit: applyEdit,
          didChangeWorkspaceFolders: (event, next) => next(event).then(onFoldersSent),
        },
        handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkToOutput)),
        provideDocumentLinks: async (document, token, next) =>
          (await next(document, token))?.map(inPanel),
        // A gap has its link. As a definition, it would open over the source.
        async provideDefinition(document, position, token, next) {
          const found = await next(document, position, token);
          return found instanceof vscode.Location && found.uri.scheme === PANEL_SCHEME
            ? null
            : found;
        },
        // A theme has no colours for these; panel/colours.ts draws them as the terminal would.
        provideDocumentSemanticTokens: () => null,
        provideDocumentRangeSemanticTokens: () => null,
      },
    });
    this.registerFeature(fileSync(this));
    this.registerFeature(approval(this));
    this.onNotification(lsp.ShowMessageNotification.type, ({ message }) => {
      void vscode.window.showWarningMessage(inert(message));
    });
  }

  /** Starts the program, and ends it again unless it is a daemon that we can talk to. */
  async connect(): Promise<void> {
    const silence = sleep(START_SECONDS * 1000, undefined, { ref: false }).then(() => {
      throw new Error(`it did not answer within ${START_SECONDS} seconds.`);
    });
    try {
      const started = this.start().catch((cause: unknown) => {
        throw new Error("it ended before it answered. See its log.", { cause });
      });
      await Promise.race([started, silence]);
      this.checkProtocol();
    } catch (error) {
      this.stop().catch(() => undefined); // It rejects unless running, but still ends the process.
      throw error;
    }
  }

  /** panel/content.ts serves the outputs, since the library does not pace their refreshes. */
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (method !== lsp.TextDocumentContentRequest.method) {
      super.registerFeature(feature);
    }
  }

  /** Only logs: the library would raise several notifications for a failure that we report once. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  private checkProtocol(): void {
    const experimental = this.initializeResult?.capabilities.experimental as
      { toolgist?: { version?: number } } | undefined;
    const version = experimental?.toolgist?.version;
    if (version !== PROTOCOL_VERSION) {
      throw new Error(
        `it speaks protocol ${version ?? "none"}, and this extension speaks ${PROTOCOL_VERSION}.`,
      );
    }
  }
}
