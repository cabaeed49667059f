import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { until } from "../support/until";
import type { Steps, Workbench } from "../support/workbench";
import { allowed } from "./model";

const FILE = "shop/cart.py";

function onDisk({ root }: Workbench): Promise<string> {
  return readFile(path.join(root, FILE), "utf8");
}

/** Has the model raise a price, then undoes that and saves, which a conflict would prevent. */
async function editAndUndo(workbench: Workbench): Promise<void> {
  const { text: before } = await workbench.editorWith(/"tea": 450/);
  const after = before.replace("450", "475");
  await allowed(workbench, "file_edit", { path: FILE, old_string: "450", new_string: "475" });
  assert.equal(await onDisk(workbench), after);
  const editor = await workbench.editorWith(/"tea": 475/);
  assert.deepEqual([editor.text, editor.isDirty], [after, false]);

  await workbench.press("ControlOrMeta+z");
  await workbench.editorWith(/"tea": 450/);
  await workbench.command("File: Save");
  await until("the undone text is saved", async () => (await onDisk(workbench)) === before);
}

export const editSteps: Steps = {
  async "an edit to an open file can be undone, and leaves no conflict"(workbench) {
    await workbench.openFile(FILE);
    await editAndUndo(workbench);
  },

  async "tools see unsaved text"(workbench) {
    await workbench.press("ControlOrMeta+End");
    await workbench.page.keyboard.type("# 90210");
    await workbench.editorWith(/# 90210/);
    assert.match(await workbench.probe.invoke("grep", { pattern: "9021\\d" }), /# 90210/);
    assert.doesNotMatch(await onDisk(workbench), /90210/);
  },

  async "an edit to unsaved text keeps it, and can be undone too"(workbench) {
    await editAndUndo(workbench);
    assert.match(await onDisk(workbench), /# 90210/);
  },

  async "a patch is shown before it is applied, and reaches unsaved text"(workbench) {
    await workbench.press("ControlOrMeta+End");
    await workbench.page.keyboard.type("7");
    await workbench.editorWith(/# 902107/);
    const hunk = "@@\n-FREE_SHIPPING_FROM = 5000\n+FREE_SHIPPING_FROM = 5001";
    const patch = `*** Begin Patch\n*** Update File: ${FILE}\n${hunk}\n*** End Patch\n`;
    const applied = workbench.probe.invoke("apply_patch", { patch });
    assert.match(await workbench.dialog.innerText(), /apply this patch[^]*\+FREE_SHIPPING_FROM/);
    await Promise.all([applied, workbench.agree("Yes")]);
    assert.match(await onDisk(workbench), /= 5001[^]*# 902107/);
  },
};
