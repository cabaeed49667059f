import assert from "node:assert/strict";
import { until } from "../support/until";
import type { Steps } from "../support/workbench";

export const failingSuiteSteps: Steps = {
  async "a failing suite's summary appears at the failing line"(workbench) {
    await workbench.run("pytest -v --color=yes");
    await workbench.inline.getByText("pytest -v --color=yes — 2 failed, 198 passed").waitFor();
    const body = await workbench.inline.locator(".comment-body").innerText();
    assert.match(body, /^\S*test_shipping_is_free_from_fifty: .*assert 500 == 0$/);

    const failing = workbench.page.locator(".view-line", { hasText: /5000,\s"domestic"/ });
    await until("the summary is right under the line", async () => {
      const [line, box] = [await failing.boundingBox(), await workbench.inline.boundingBox()];
      return line && box && box.y > line.y && box.y < line.y + 2 * line.height;
    });
  },

  async "the results view and the status bar show the savings"(workbench) {
    await workbench
      .results(/^pytest -v --color=yes — 2 failed, 198 passed.*tokens saved/)
      .waitFor();
    await workbench.savings.filter({ hasText: /\dK tokens saved/ }).waitFor();
  },

  async "the panel has every line, the unseen ones folded, in colour"(workbench) {
    const { inline, panel } = workbench;
    await inline.getByRole("button", { name: "Open Full Output" }).click();
    const { text } = await workbench.editorWith(/test session starts/);
    assert.equal(text.match(/ PASSED /g)?.length, 198);
    assert.ok(!text.includes("\x1b"));

    const error = panel.locator(".view-line span span", { hasText: "AssertionError" }).first();
    await error.waitFor();
    assert.equal(await panel.getByText(/PASSED/).count(), 0);
    await until("the error is the terminal's red", async () => {
      const colour = await error.evaluate((element) => getComputedStyle(element).color);
      return colour === "rgb(205, 49, 49)";
    });
  },

  async "a place in the panel leads to the source, and the panel stays"(workbench) {
    const { panel, probe } = workbench;
    const row = panel.locator(".view-line", { hasText: "tests/test_cart.py:12" });
    await workbench.follow(row.locator(".detected-link").first());
    await until("the cursor is on the failing line", async () => {
      const editor = await probe.editor();
      return editor?.path.endsWith("tests/test_cart.py") && editor.line === 12;
    });
    assert.ok(await panel.isVisible());
  },

  async "the model's text can be seen"(workbench) {
    await workbench.inline.getByRole("button", { name: "Show What the Model Saw" }).click();
    const { text } = await workbench.editorWith(/^exit code 1\n/);
    assert.match(text, /KeyError: 'overseas'/);
    assert.doesNotMatch(text, /PASSED/);
  },

  async "results and problems outlive a reload, and can be run again"(workbench) {
    await workbench.reload();
    await workbench.hasProblems("shop/cart.py:17", "tests/test_cart.py:12");
    await workbench.command("Toolgist: Focus on Results View");
    const calls = workbench.results(/^pytest -v.*tokens saved/);
    await calls.hover();
    await calls.getByRole("button", { name: "Re-run" }).click();
    await calls.nth(1).waitFor();
    await workbench.inline.waitFor();
    await workbench.page.locator(".editor-group-container.empty").waitFor({ state: "detached" });
  },

  async "a problem's link opens the output in the panel, at the failure"(workbench) {
    await workbench.command("Problems: Focus on Problems View");
    await workbench.page.locator(".markers-panel a", { hasText: "pytest -v" }).first().click();
    const editor = await workbench.editorWith(/test session starts/);
    assert.equal(editor.column, 2);
    await until("the cursor is at the failure", async () => {
      return ((await workbench.probe.editor())?.line ?? 0) > 200;
    });
  },

  async "problems can be cleared, and the summary goes with them"(workbench) {
    await workbench.command("Toolgist: Clear Problems");
    await workbench.hasProblems();
    await workbench.inline.waitFor({ state: "detached" });
  },
};
