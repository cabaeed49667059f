import assert from "node:assert/strict";
import { until } from "../support/until";
import type { Steps, Workbench } from "../support/workbench";

/** Waits until the cursor is on that line, under its own number, in the panel's column. */
async function isAt(workbench: Workbench, line: number): Promise<void> {
  const editor = await until(`the cursor is on line ${line}`, async () => {
    const active = await workbench.probe.editor();
    return active?.lineText === `row ${line} (a)` && active;
  });
  assert.equal(editor.column, 2);
  await workbench.shows(new RegExp(`^ *${line}(\\d+ unseen lines)?row ${line} `));
}

export const largeOutputSteps: Steps = {
  async "Go to Line reaches any of a million lines"(workbench) {
    await workbench.openFile("pytest.ini");
    await workbench.run("seq -f 'row %.0f (a)' 1000000");
    await workbench.results(/^seq -f.*ok/).click();
    await workbench.shows(/^ +1row 1 /);
    await workbench.press("Control+g");
    await workbench.type("Toolgist: Go to Line", "500,000");
    await isAt(workbench, 500_000);

    await workbench.command("Go to Line/Column...");
    await workbench.type("Toolgist: Go to Line", "2000000");
    await isAt(workbench, 1_000_000);
  },

  async "Find searches all of them, and steps through the matches"(workbench) {
    await workbench.press("ControlOrMeta+f");
    await workbench.type("Toolgist: Find", "54321 (A");
    await workbench.quickInput.getByText("10 matching lines").waitFor();
    await workbench.choice("row 754321 (a)").click();
    await isAt(workbench, 754_321);
    await workbench.press("F3");
    await isAt(workbench, 854_321);
    await workbench.press("Shift+F3");
    await isAt(workbench, 754_321);

    await workbench.press("ControlOrMeta+f");
    await workbench.type("Toolgist: Find", "absent");
    await workbench.notified('No match for "absent"');
  },

  async "a gap opens in the panel, with its own line numbers"(workbench) {
    await workbench.command("Toolgist: Open Full Output");
    const { text } = await workbench.editorWith(/^row 1 /);
    const first = Number(/\[toolgist: open lines (\d+)-/.exec(text)?.[1]);
    await workbench.shows(/^ +\d+row \d+ /);
    await workbench.press("Control+g");
    await workbench.type("Toolgist: Go to Line", String(first - 1));
    await isAt(workbench, first - 1);
    const link = workbench.panel.locator(".detected-link", { hasText: String(first) }).first();
    await workbench.follow(link);
    await isAt(workbench, first);
  },

  async "the source keeps VS Code's own Find"(workbench) {
    await workbench.page.locator(".tab", { hasText: "pytest.ini" }).click();
    await workbench.editorWith(/\[pytest\]/);
    // A round trip, by the end of which the window has heard that Find is its own again.
    await workbench.probe.execute("toolgist.results.focus");
    await workbench.press("ControlOrMeta+f");
    await workbench.page.locator(".find-widget.visible").waitFor();
  },

  async "closing the source and then the panel leaves no empty column"(workbench) {
    const groups = workbench.page.locator(".editor-group-container");
    await workbench.probe.execute("workbench.action.closeEditorsInGroup");
    await groups.nth(1).waitFor({ state: "detached" });
    await workbench.probe.execute("workbench.action.closeEditorsInGroup");
    await workbench.page.locator(".editor-group-container.empty:not(.locked)").waitFor();
    await workbench.openFile("pytest.ini");
    assert.equal(await groups.count(), 1);
  },
};
