/** What VS Code asks the user before a chat model's call. */

import { fenced } from "./text";

const ACTIONS: Record<string, string> = {
  apply_patch: "apply this patch",
  bash: "run this command",
  bash_input: "type this into a running command",
  bash_stop: "stop this command",
  file_edit: "edit this file",
  file_write: "write this file",
  http_request: "send this request",
  web_search: "search the web",
};

/** Every argument in full: the user is agreeing to all of it. */
export function confirmation(tool: string, input: object): { title: string; markdown: string } {
  return {
    title: `Allow toolgist to ${ACTIONS[tool] ?? `run ${tool}`}?`,
    markdown: fenced(listed(input).join("\n")),
  };
}

function listed(input: object, prefix = ""): string[] {
  return Object.entries(input).flatMap(([name, value]: [string, unknown]) => {
    if (typeof value === "object" && value !== null && Object.keys(value).length > 0) {
      return listed(value, `${prefix}${name}.`);
    }
    const text = typeof value === "string" ? spelledOut(value) : JSON.stringify(value);
    return `${prefix}${name}:${text.includes("\n") ? "\n" : " "}${text}`;
  });
}

/** Keys such as Ctrl-C, and characters that reorder text, would not show. */
function spelledOut(text: string): string {
  const code = (one: string) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, code);
}
