/** Asks what to search for. As in VS Code's own search, it is plain text in either case at first. */

import * as vscode from "vscode";
import { escaped, flawIn, type Query, queryOf, type Switches } from "./pattern";
import { inert } from "./text";

const BUTTONS: [name: keyof Switches, icon: string, turnOn: string, turnOff: string][] = [
  ["matchCase", "case-sensitive", "Match Case", "Ignore Case"],
  ["wholeWord", "whole-word", "Match Whole Word", "Match Part of a Word"],
  ["isRegex", "regex", "Use Regular Expression", "Use Plain Text"],
];

const switches: Switches = { matchCase: false, wholeWord: false, isRegex: false };

/** Offers the selected text, and stays open while a regular expression is not valid. */
export function askQuery(title: string, where: string): Promise<Query | undefined> {
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : "";
  const box = Object.assign(vscode.window.createInputBox(), {
    title,
    value: switches.isRegex ? escaped(selected) : selected,
    ignoreFocusOut: true,
  });

  function validate(): void {
    const flaw = switches.isRegex ? flawIn(box.value) : undefined;
    box.validationMessage = flaw && inert(flaw);
  }

  function describe(): void {
    const { matchCase, wholeWord, isRegex } = switches;
    box.prompt = [
      `${isRegex ? "A regular expression" : "Text"} to find in ${where}`,
      matchCase ? "matching case" : "in either case",
      ...(wholeWord ? ["as a whole word"] : []),
    ].join(", ");
    box.buttons = BUTTONS.map(([name, icon, turnOn, turnOff]) => ({
      iconPath: new vscode.ThemeIcon(icon),
      tooltip: switches[name] ? turnOff : turnOn,
    }));
    validate();
  }

  return new Promise((resolve) => {
    box.onDidChangeValue(validate);
    box.onDidTriggerButton((button) => {
      const [name] = BUTTONS[box.buttons.indexOf(button)] ?? [];
      if (name) {
        switches[name] = !switches[name];
        describe();
      }
    });
    box.onDidAccept(() => {
      validate();
      if (!box.validationMessage) {
        resolve(box.value ? queryOf(box.value, switches) : undefined);
        box.hide();
      }
    });
    box.onDidHide(() => {
      resolve(undefined);
      box.dispose();
    });
    describe();
    box.show();
  });
}
