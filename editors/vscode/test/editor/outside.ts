import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { until } from "../support/until";
import type { Steps } from "../support/workbench";

const SUITE = `def test_one():
    assert 1 == 11


def test_two():
    assert 2 == 22
`;

export const outsideSteps: Steps = {
  async "an outside run shows its lines at the cursor and in the list, and typing goes on"(
    workbench,
  ) {
    const { page, root } = workbench;
    await writeFile(path.join(root, "typed.txt"), "");
    await writeFile(path.join(root, "test_pair.py"), SUITE);
    await workbench.openFile("typed.txt");
    const command = "echo warming up; until [ -e warm ]; do sleep 0.1; done; pytest test_pair.py";
    const ended = workbench.outside.run(command);
    await page.keyboard.type("12");
    await workbench.shows(/^12toolgist run · running · echo warming.* — warming up$/);
    await workbench.results(/^warming up$/).waitFor();

    await writeFile(path.join(root, "warm"), "");
    await ended;
    await workbench.shows(/^12toolgist run · failed · .* — 2 failed/);
    await workbench.results(/2 failed.*toolgist run$/).waitFor();
    await page.keyboard.type("34");
    await workbench.editorWith(/^1234$/);
    assert.equal(await page.locator(".part.editor .tab").count(), 1);
    await workbench.save();
  },

  async "each failing line shows its own failure"(workbench) {
    await workbench.openFile("test_pair.py");
    assert.match(await workbench.inline.locator(".comment-body").innerText(), /assert 1 == 11$/);
    await workbench.shows(/^ +assert 2 == 22\S*test_two: .*assert 2 == 22$/);
  },

  async "a summary in the file being typed in does not take the focus"(workbench) {
    await workbench.press("ControlOrMeta+End");
    await workbench.outside.mcp("bash", { command: "pytest -q test_pair.py" });
    await workbench.inline.getByText("pytest -q test_pair.py — 2 failed").waitFor();
    await workbench.inline.getByText("toolgist mcp").waitFor();
    await workbench.page.keyboard.type("# 56");
    await workbench.editorWith(/22\n# 56$/);
  },

  async "an installed agent's run has its name, inline and in the list"(workbench) {
    await workbench.outside.agent("codex", "pytest -v test_pair.py");
    await workbench.inline.locator(".author", { hasText: "codex" }).waitFor();
    await workbench.results(/^pytest -v test_pair.py — 2 failed.* · codex$/).waitFor();
  },

  async "failures move with edits, and go as later runs pass"(workbench) {
    await workbench.press("ControlOrMeta+Home");
    await workbench.page.keyboard.press("Enter");
    await workbench.hasProblems("test_pair.py:3", "test_pair.py:7");
    await workbench.save();

    const file = path.join(workbench.root, "test_pair.py");
    for (const [wrong, right, words, left] of [
      ["11", "1", "test_pair.py::test_one", ["test_pair.py:7"]],
      ["22", "2", "-x test_pair.py", []],
    ] as const) {
      await writeFile(file, (await readFile(file, "utf8")).replace(wrong, right));
      await workbench.outside.run(`pytest ${words}`);
      await workbench.hasProblems(...left);
    }
    await workbench.inline.waitFor({ state: "detached" });
  },

  async "a failure above the line being typed does not move it"(workbench) {
    const { page, root } = workbench;
    await writeFile(path.join(root, "long.c"), "int above;\n".repeat(9));
    await workbench.openFile("long.c");
    await workbench.press("ControlOrMeta+End");
    await page.keyboard.type("4242");
    const typed = page.locator(".view-line", { hasText: "4242" });
    const top = () => until("the line is drawn", async () => (await typed.boundingBox())?.y);
    const before = await top();
    await workbench.outside.run("echo 'long.c:2:1: error: far above'; exit 1");
    await workbench.shows(/^int above;\S*far above$/);
    await workbench.shows(/^4242toolgist run · failed/);
    assert.equal(await top(), before);
    assert.equal(await workbench.inline.filter({ visible: true }).count(), 0);
    await workbench.save();
  },

  async "an outside call's output is live, and Cancel says where to stop it"(workbench) {
    const ended = workbench.outside.run(
      "echo first; until [ -e over ]; do sleep 0.1; done; echo second",
    );
    const row = workbench.results(/^echo first.*running/);
    await row.click();
    await workbench.editorWith(/^first\n$/);
    await row.hover();
    await row.getByRole("button", { name: "Cancel" }).click();
    await workbench.notified("It runs in toolgist run: stop it there");
    await writeFile(path.join(workbench.root, "over"), "");
    await ended;
    await workbench.editorWith(/^first\nsecond\n$/);
  },
};
