import assert from "node:assert/strict";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Steps } from "../support/workbench";

export const daemonSteps: Steps = {
  async "a daemon that dies is restarted, and its call is marked"(workbench) {
    await workbench.openFile("pytest.ini");
    // The shell's parent is the daemon of this test's own window.
    await workbench.run(
      "sleep 1; echo last words; until [ -e die ]; do sleep 0.1; done; kill -KILL $PPID",
    );
    await workbench.results(/^last words$/).waitFor();
    await writeFile(path.join(workbench.root, "die"), "");
    await workbench.notified("ended before it answered");
    await workbench.results(/echo last words.*interrupted · [\d.]+ s/).waitFor();
    await workbench.shows(/interrupted · sleep 1; echo last words/);
    assert.match(await workbench.probe.invoke("glob", { pattern: "*.ini" }), /pytest\.ini/);
  },

  async "a missing or broken daemon is explained, until its path is mended"(workbench) {
    await workbench.probe.configure("toolgist.path", "absent-toolgist");
    await workbench.notified(/"absent-toolgist" is not on PATH.*pipx install.*set toolgist\.path/);
    await workbench.status.locator(".codicon-warning").waitFor();
    await workbench.notifications.getByRole("link", { name: "Set Path" }).click();
    await workbench.page.locator('.setting-item-contents[data-key="toolgist.path"]').waitFor();

    await workbench.probe.configure("toolgist.path", "false");
    await workbench.notified("could not start: it ended");

    await workbench.probe.configure("toolgist.path");
    await workbench.savings.waitFor();
    await workbench.notifications
      .filter({ hasText: "could not start" })
      .waitFor({ state: "detached" });
    await workbench.page.keyboard.press("Escape");
  },

  async "the daemon starts once it has been installed in a terminal"(workbench) {
    await workbench.probe.configure("toolgist.path", "late-toolgist");
    await workbench.notified('"late-toolgist" is not on PATH');
    const folder = path.join(workbench.root, "..", "home", ".local", "bin");
    await mkdir(folder, { recursive: true });
    await symlink(path.resolve("../../.venv/bin/toolgist"), path.join(folder, "late-toolgist"));
    await workbench.command("Terminal: Create New Terminal");
    await workbench.page.locator(".terminal-command-decoration").first().waitFor();
    await workbench.page.keyboard.type("true\n");
    await workbench.savings.waitFor();
    await workbench.probe.configure("toolgist.path");
  },
};
