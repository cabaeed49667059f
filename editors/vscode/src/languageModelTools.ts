/** Offers the daemon's tools to chat models. scripts/language-model-tools.ts declares them. */

import * as vscode from "vscode";
import { confirmation } from "./confirmation";
import type { Services } from "./services";
import { messageOf } from "./text";
import { daemonName, type Declaration, withheldKey } from "./toolNames";

export function languageModelTools(
  declarations: Declaration[],
  { daemon, calls }: Services,
): vscode.Disposable {
  function register(declaration: Declaration): vscode.Disposable {
    const tool = daemonName(declaration.name);
    const isReadOnly = declaration.tags.includes("read-only");
    return vscode.lm.registerTool<object>(declaration.name, {
      prepareInvocation({ input }) {
        const { title, markdown } = confirmation(tool, input);
        const message = new vscode.MarkdownString(markdown);
        return {
          invocationMessage: new vscode.MarkdownString().appendText(`Running ${tool}`),
          confirmationMessages: isReadOnly ? undefined : { title, message },
        };
      },
      async invoke({ input }, token) {
        const result = await calls.execute({ tool, arguments: input }, token);
        return new vscode.LanguageModelToolResult([
          new vscode.LanguageModelTextPart(result.llmContent),
          ...result.attachments.map(({ data, mimeType }) =>
            vscode.LanguageModelDataPart.image(Buffer.from(data, "base64"), mimeType),
          ),
        ]);
      },
    });
  }

  /** Hides the tools that are denied or not configured. */
  async function withhold(): Promise<void> {
    const { tools } =
      daemon.state.kind === "running" ? await daemon.request("listTools", {}) : { tools: [] };
    for (const tool of declarations.map(({ name }) => daemonName(name))) {
      const isWithheld = !tools.some(({ name }) => name === tool);
      await vscode.commands.executeCommand("setContext", withheldKey(tool), isWithheld);
    }
  }

  const update = () =>
    withhold().catch((error: unknown) => daemon.log.warn(`listTools: ${messageOf(error)}`));
  return vscode.Disposable.from(
    ...declarations.map(register),
    daemon.onDidChangeState(({ kind }) => kind === "starting" || update()),
    daemon.onDidReconfigure(update),
  );
}
