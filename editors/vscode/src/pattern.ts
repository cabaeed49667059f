/** Asks what to search for. As in VS Code's own searches, it is plain text unless you say so. */

import * as vscode from "vscode";

export interface Pattern {
  text: string;
  isRegex: boolean;
}

let isRegex = false;

/** Offers the selected text. */
export function askPattern(title: string, where: string): Promise<Pattern | undefined> {
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : "";
  const box = Object.assign(vscode.window.createInputBox(), {
    title,
    value: isRegex ? escaped(selected) : selected,
    ignoreFocusOut: true,
  });

  function describe(): void {
    const tooltip = isRegex ? "Use Plain Text" : "Use Regular Expression";
    box.prompt = `${isRegex ? "A regular expression" : "Text"} to find in ${where}`;
    box.buttons = [{ iconPath: new vscode.ThemeIcon(isRegex ? "whole-word" : "regex"), tooltip }];
  }

  return new Promise((resolve) => {
    box.onDidTriggerButton(() => {
      isRegex = !isRegex;
      describe();
    });
    box.onDidAccept(() => {
      resolve(box.value ? { text: box.value, isRegex } : undefined);
      box.hide();
    });
    box.onDidHide(() => {
      resolve(undefined);
      box.dispose();
    });
    describe();
    box.show();
  });
}

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
