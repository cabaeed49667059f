import assert from "node:assert/strict";
import { test } from "node:test";
import { caption, details, outcomeLabel, savingsLabel } from "../src/results/labels";

test("an outcome has its duration, and savings only where there are some", () => {
  const cases: [status: string, durationMs: number, saved: number, label: string][] = [
    ["ok", 12, 0, "ok · 12 ms"],
    ["failed", 1840, 12346, "failed · 1.8 s · 12.3K tokens saved (99%)"],
    ["timed_out", 119_800, -5, "timed out · 2 min 0 s"],
  ];
  for (const [status, durationMs, saved, label] of cases) {
    const tokens = { llm: 0, ui: 0, saved, savedPercent: 100, significant: true };
    assert.equal(outcomeLabel({ status, durationMs, tokens, source: "editor" }), label);
    assert.doesNotMatch(outcomeLabel({ status, durationMs, tokens, source: "claude" }), /saved/);
  }
});

test("a caption is the command and the headline, on one line", () => {
  assert.equal(
    caption({ title: "pytest", status: "failed", headline: "2 failed" }),
    "pytest — 2 failed",
  );
  assert.equal(
    caption({ title: "cd a &&\n  make", status: "running", headline: "running" }),
    "cd a && make",
  );
});

test("details leave out the headline, and end with the exit code", () => {
  const cases: [inline: string, headline: string, lines: string[]][] = [
    ["← bash: [error] exit 1\n2 failed\na: b", "2 failed", ["a: b", "exit 1"]],
    ["← bash: [error] exit 3", "exit 3", []],
    ["← bash: a: b\n[error] c", "2 lines", ["a: b", "[error] c"]],
  ];
  for (const [inline, headline, lines] of cases) {
    assert.deepEqual(details({ inline, headline }), lines);
  }
});

test("a loss is shown as a loss", () => {
  assert.equal(savingsLabel({ savedTokens: 600 }), "600 tokens saved");
  assert.equal(savingsLabel({ savedTokens: 0 }), "No tokens saved");
  assert.equal(savingsLabel({ savedTokens: -1200 }), "1.2K tokens lost");
});
