import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Steps } from "../support/workbench";

export const windowSteps: Steps = {
  async "two windows on one folder show each other's calls"(first) {
    await first.beside({ folder: first.root }, async (second) => {
      await first.run("echo shared; sleep 900");
      await second.results(/^shared$/).waitFor();
      await second.command("Toolgist: Cancel");
      await second.notified("It runs in another editor window");
      await first.command("Toolgist: Cancel");
      await second.results(/^echo shared.*cancelled/).waitFor();

      await second.run("pytest tests -k overseas");
      await first.hasProblems("shop/cart.py:17");
    });
  },

  async "a multi-root workspace follows each of its folders, and no other"(workbench) {
    const { outside, root } = workbench;
    const [north, south] = [path.join(root, "..", "north"), path.join(root, "..", "south")];
    await Promise.all([north, south].map((folder) => mkdir(folder)));
    await writeFile(path.join(south, "test_south.py"), "def test_pole():\n    assert 90 < 0\n");
    const workspace = path.join(root, "..", "both.code-workspace");
    const setFolders = (...names: string[]) =>
      writeFile(workspace, JSON.stringify({ folders: names.map((name) => ({ path: name })) }));
    await setFolders("north", "south");

    await workbench.beside({ workspace }, async (both) => {
      await outside.run("echo in the demo");
      await outside.run("pytest", south);
      await both.hasProblems("south/test_south.py:2");
      await both.openFile("test_south.py");
      await both.inline.getByText("pytest — 1 failed").waitFor();
      await both.run('basename "$PWD"');
      await both.results(/^south$/).waitFor();
      await both.answer("Toolgist: Search", "test_pole");
      await both.editorWith(/test_south\.py[^]*def test_pole/);
      assert.equal(await both.results("in the demo").count(), 0);

      await setFolders("north", "demo");
      await both.results(/^echo in the demo/).waitFor();
      await both.results(/^pytest — 1 failed/).waitFor({ state: "detached" });
      await both.hasProblems("demo/shop/cart.py:17");
    });
    await workbench.results(/^echo in the demo/).waitFor();
    assert.equal(await workbench.results("basename").count(), 0);
  },
};
