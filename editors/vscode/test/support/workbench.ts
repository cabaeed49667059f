/** The parts of the window, and what a user does with them. */

import assert from "node:assert/strict";
import path from "node:path";
import type { Browser, Locator, Page } from "playwright-core";
import type { Outside } from "./outside";
import type { Probe, Probes } from "./probe";
import { PATIENCE_MS, until } from "./until";

const ATTEMPT_MS = 10_000;

/** What each step shows, and the step. They run in order, in one window. */
export type Steps = Record<string, (workbench: Workbench) => Promise<void>>;

/** What all the windows share. */
export interface Session {
  browser: Browser;
  url: string;
  probes: Probes;
  outside: Outside;
  root: string;
}

export class Workbench {
  readonly root: string;
  readonly outside: Outside;
  readonly status: Locator;
  readonly savings: Locator;
  readonly inline: Locator;
  readonly dialog: Locator;
  readonly notifications: Locator;
  /** The editor that holds a result's output or the model's text. */
  readonly panel: Locator;
  readonly quickInput: Locator;

  private constructor(
    readonly page: Page,
    public probe: Probe,
    private readonly session: Session,
  ) {
    this.root = session.root;
    this.outside = session.outside;
    this.status = page.locator('[id="toolgist.toolgist.savings"]');
    this.savings = this.status.filter({ hasText: "token" });
    this.inline = page.locator(".review-widget");
    this.dialog = page.locator(".monaco-dialog-box");
    this.notifications = page.locator(".notification-toast");
    this.panel = page.locator('.monaco-editor[data-uri^="toolgist"]');
    this.quickInput = page.locator(".quick-input-widget");
  }

  static async open(session: Session, what: { folder: string } | { workspace: string }) {
    const page = await session.browser.newPage({ viewport: { width: 1400, height: 860 } });
    page.setDefaultTimeout(PATIENCE_MS);
    // With no GPU, a spinner keeps a whole core busy.
    const content = "* { animation: none !important }";
    page.on("domcontentloaded", () => void page.addStyleTag({ content }).catch(() => undefined));
    await page.goto(`${session.url}?${String(new URLSearchParams(what))}`, { waitUntil: "commit" });
    const workbench = new Workbench(page, await session.probes.next(), session);
    await workbench.savings.waitFor();
    return workbench;
  }

  /** Opens another window, for as long as `use` takes. */
  async beside(
    what: Parameters<typeof Workbench.open>[1],
    use: (other: Workbench) => Promise<void>,
  ) {
    const other = await Workbench.open(this.session, what);
    await other.command("Toolgist: Focus on Results View");
    await use(other);
    await other.page.close();
  }

  /** The rows of the results view that hold `text`, newest first. */
  results(text: string | RegExp): Locator {
    return this.page.locator(".part.panel .monaco-list-row").filter({ hasText: text });
  }

  command(title: string): Promise<void> {
    return this.quickOpen(`>${title}`, title);
  }

  async openFile(name: string): Promise<void> {
    await this.quickOpen(name, path.basename(name));
    await until(`${name} is open`, async () => (await this.probe.editor())?.path.endsWith(name));
  }

  choice(label: string): Locator {
    const name = this.page.locator(".label-name").getByText(label, { exact: true });
    return this.quickInput.locator(".monaco-list-row").filter({ has: name }).first();
  }

  /** Runs one of our commands that asks for a line of text. */
  async answer(title: string, text: string): Promise<void> {
    await this.command(`${title}...`);
    await this.type(title, text);
  }

  /** Answers the box that has this title. */
  async type(title: string, text: string): Promise<void> {
    await this.quickInput.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.quickInput.locator("input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  run(command: string): Promise<void> {
    return this.answer("Toolgist: Run Command", command);
  }

  /** In the active editor, wherever the focus was. */
  async press(key: string): Promise<void> {
    await this.page
      .locator(".editor-group-container.active .native-edit-context")
      .first()
      .press(key);
  }

  /**
   * Follows a link in the panel. VS Code redraws a link when Control is held over it, and Playwright
   * drops a click on an element that has been redrawn, so this clicks on the link's position.
   */
  async follow(link: Locator): Promise<void> {
    const { keyboard, mouse } = this.page;
    await keyboard.down("ControlOrMeta");
    await until("the link is under the pointer", async () => {
      const box = (await link.count()) ? await link.boundingBox() : null;
      if (box) {
        await mouse.move(box.x + box.width / 2, box.y + box.height / 2);
      }
      return (await this.panel.locator(".detected-link-active").count()) > 0;
    });
    await mouse.down();
    await mouse.up();
    await keyboard.up("ControlOrMeta");
  }

  async agree(button: string | RegExp): Promise<void> {
    await this.dialog.getByRole("button", { name: button }).click();
  }

  /** Waits until the active editor's text matches, and gives that editor. */
  editorWith(pattern: RegExp) {
    return until(`the active editor matches ${String(pattern)}`, async () => {
      const editor = await this.probe.editor();
      return editor && pattern.test(editor.text) && editor;
    });
  }

  /** Waits until the editors in view show this line, with what is drawn before and after it. */
  async shows(pattern: RegExp): Promise<void> {
    const read = (lines: Element[]) =>
      lines.map((line) =>
        [...line.querySelectorAll(":scope > span > span")]
          .map((span) => {
            const [before, after] = ["::before", "::after"].map((side) =>
              getComputedStyle(span, side).content.replace(/^none$|^"|"$/g, ""),
            );
            return [before, span.textContent, after].filter(Boolean).join("");
          })
          .join("")
          .replace(/\s/g, " "),
      );
    await until(`a line reads ${String(pattern)}`, async () => {
      const lines = await this.page.locator(".part.editor .view-line").evaluateAll(read);
      return lines.some((line) => pattern.test(line));
    });
  }

  /** Waits until the problems are just these. */
  async hasProblems(...places: string[]): Promise<void> {
    const areRight = async () => String(await this.probe.problems()) === String(places);
    await until("the problems are right", areRight).catch(async () =>
      assert.deepEqual(await this.probe.problems(), places),
    );
  }

  notified(text: string | RegExp): Promise<void> {
    return this.notifications.filter({ hasText: text }).waitFor();
  }

  /** Closes what the steps before left open. */
  async tidy(): Promise<void> {
    for (const command of [
      "notifications.clearAll",
      "workbench.action.closeAllGroups",
      "toolgist.clearProblems",
      "toolgist.results.focus",
    ]) {
      await this.probe.execute(command);
    }
  }

  async save(): Promise<void> {
    await this.probe.execute("workbench.action.files.save");
    await until("it is saved", async () => (await this.probe.editor())?.isDirty === false);
  }

  async reload(): Promise<void> {
    await Promise.all([
      this.page.waitForEvent("domcontentloaded"),
      this.command("Developer: Reload Window"),
    ]);
    this.probe = await this.session.probes.next();
    await this.savings.waitFor();
  }

  /** Tries again, as the box closes if the end of the step before takes the focus. */
  private async quickOpen(typed: string, label: string): Promise<void> {
    const attempt = async () => {
      await this.page.keyboard.press("F1");
      await this.quickInput.locator("input").fill(typed, { timeout: ATTEMPT_MS });
      await this.choice(label).click({ timeout: ATTEMPT_MS, trial: true });
      return true;
    };
    await until(`${label} is offered`, () => attempt().catch(() => false));
    await this.choice(label).click();
  }
}
