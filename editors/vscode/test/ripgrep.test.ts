import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { ripgrepFolder } from "../src/daemon/ripgrep";

test("VS Code's ripgrep is found where each version keeps it", async () => {
  const universal = `@vscode/ripgrep-universal/bin/${process.platform}-${process.arch}`;
  for (const place of [
    "node_modules/@vscode/ripgrep/bin",
    `node_modules/${universal}`,
    `node_modules.asar.unpacked/${universal}`,
  ]) {
    const app = await mkdtemp(path.join(tmpdir(), "toolgist-"));
    assert.equal(ripgrepFolder(app), undefined);
    await mkdir(path.join(app, place), { recursive: true });
    assert.equal(ripgrepFolder(app), path.join(app, place));
    await rm(app, { recursive: true });
  }
});
