import assert from "node:assert/strict";
import { test } from "node:test";
import { clipped, fenced, inert } from "../src/text";

test("inert text has no link or icon, and reads the same", () => {
  const text = "[run](command:x) $(bug) f(x) a[0]";
  assert.doesNotMatch(inert(text), /\]\(|\$\(/);
  assert.equal(inert(text).replaceAll("\u200b", ""), text);
});

test("a long text is cut between graphemes", () => {
  assert.equal(clipped("👍🏽".repeat(9), 9), "👍🏽".repeat(9));
  assert.equal(clipped("👍🏽".repeat(10), 9), "👍🏽".repeat(9) + "…");
});

test("a fence is longer than any in its text", () => {
  assert.equal(fenced("ls"), "```text\nls\n```");
  assert.equal(fenced("````\n[a](command:b)"), "`````text\n````\n[a](command:b)\n`````");
});
