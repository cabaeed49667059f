import assert from "node:assert/strict";
import { test } from "node:test";
import manifest from "../package.json";
import { confirmation } from "../src/confirmation";
import { daemonName } from "../src/toolNames";

test("each tool that needs a confirmation says what it does", () => {
  for (const { name, tags } of manifest.contributes.languageModelTools) {
    const { title } = confirmation(daemonName(name), {});
    assert.ok(tags.includes("read-only") || !title.includes(daemonName(name)), title);
  }
});

test("a confirmation shows every argument, nested and invisible ones too", () => {
  const input = { edits: [{ old: "a\nb", all: true }], text: "\u0003\u202e" };
  const lines = ["edits.0.old:", "a", "b", "edits.0.all: true", "text: \\u0003\\u202e"];
  assert.deepEqual(confirmation("any", input).markdown.split("\n").slice(1, -1), lines);
});
