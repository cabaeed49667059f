/** Where the user is typing. Nothing that takes up lines may come or go there meanwhile. */

import * as vscode from "vscode";

export const PAUSE_MS = 3000;

export class Typing implements vscode.Disposable {
  private last?: { file: string; at: number };
  private readonly listeners = vscode.Disposable.from(
    // An agent's edit on disk changes a document too, but leaves it clean.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.isDirty && document === vscode.window.activeTextEditor?.document) {
        this.last = { file: document.uri.toString(), at: Date.now() };
      }
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      if (editor && editor.document.uri.toString() !== this.last?.file) {
        this.forget();
      }
    }),
  );

  /** The user has typed in this file, and has not left it since. */
  hasBegunIn(file: string): boolean {
    return this.last?.file === file;
  }

  goesOnIn(file: string): boolean {
    return this.last?.file === file && Date.now() - this.last.at < PAUSE_MS;
  }

  forget(): void {
    this.last = undefined;
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
