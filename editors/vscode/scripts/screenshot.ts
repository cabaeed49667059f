/** Takes the README's picture, of an agent's run. Usage: screenshot.ts [FILE [THEME]] */

import { withWorkbench } from "../test/support/launch";

const [file = "../../docs/images/vscode.png", theme = "Light Modern"] = process.argv.slice(2);
const settings = {
  "breadcrumbs.enabled": false,
  "editor.fontSize": 13,
  "editor.guides.indentation": false,
  "editor.minimap.enabled": false,
  "editor.scrollbar.horizontal": "hidden",
  "workbench.activityBar.location": "hidden",
  "workbench.colorTheme": theme,
};

await withWorkbench({ settings }, async (workbench) => {
  const { page, inline, panel } = workbench;
  await page.setViewportSize({ width: 1440, height: 720 });
  await workbench.command("View: Toggle Primary Side Bar Visibility");
  await workbench.command("Toolgist: Focus on Results View");

  // Leaves the bottom panel just the room that one result takes.
  const results = await page.locator(".part.panel").boundingBox();
  await page.mouse.move(300, results?.y ?? 0);
  await page.mouse.down();
  await page.mouse.move(300, 560, { steps: 5 });
  await page.mouse.up();

  await workbench.openFile("tests/test_cart.py");
  await workbench.outside.agent("pi", "pytest -v --no-header --color=yes");
  await inline.getByRole("button", { name: "Open Full Output" }).click();
  await panel.locator(".inline-folded").first().waitFor();
  await page.mouse.move(0, 0);
  await page.waitForTimeout(2000); // For hovers and scroll bars to fade.
  await page.screenshot({ path: file });
});
