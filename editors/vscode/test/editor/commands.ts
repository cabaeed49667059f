import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Steps } from "../support/workbench";

const MARKUP = "[a](command:toolgist.showLog) <b>b</b> **c** $(bug)";

export const commandSteps: Steps = {
  async "a running command is shown live, and can be cancelled"(workbench) {
    await workbench.run(
      "seq 7001 7002; until [ -e go ]; do sleep 0.1; done; expr 80 \\* 100; sleep 900",
    );
    await workbench.results(/^7002$/).click();
    await workbench.editorWith(/^7001\n7002\n$/);
    await writeFile(path.join(workbench.root, "go"), "");
    await workbench.editorWith(/^7001\n7002\n8000\n$/);
    await workbench.results(/^8000$/).waitFor();

    await workbench.command("Toolgist: Cancel");
    await workbench.results(/seq 7001.*cancelled/).waitFor();
  },

  async "output is text, whatever markup it holds"(workbench) {
    await workbench.openFile("pytest.ini");
    await workbench.run(`echo '${MARKUP}'`);
    const body = workbench.inline.locator(".comment-body", { hasText: MARKUP });
    assert.equal(await body.innerText(), MARKUP);
    await workbench.results(/^\[a\]\(command:toolgist.showLog\) <b>b/).waitFor();
    assert.equal(await workbench.inline.locator('a[data-href], a[href^="command"]').count(), 0);
  },

  async "a row that keeps changing can be clicked, and a busy window keeps up"(workbench) {
    const { page } = workbench;
    await workbench.run("i=0; while sleep 0.1; do i=$((i+1)); echo tick $i; done");
    for (let click = 0; click < 8; click++) {
      await page.locator(".tab", { hasText: "pytest.ini" }).click();
      await workbench.editorWith(/\[pytest\]/);
      await workbench
        .results(click % 2 ? /^tick/ : /^i=0/)
        .first()
        .click();
      await workbench.editorWith(/^tick 1\n/);
    }
    assert.equal(await workbench.notifications.count(), 0);

    const browser = await page.context().newCDPSession(page);
    await browser.send("Emulation.setCPUThrottlingRate", { rate: 4 });
    const { text, path: address } = await workbench.editorWith(/^tick/);
    await workbench.editorWith(new RegExp(`tick ${text.split("\n").length + 60}\n`));
    await browser.send("Emulation.setCPUThrottlingRate", { rate: 1 });
    await workbench.command("Toolgist: Cancel");
    await workbench.results(/^i=0.*cancelled/).waitFor();
    const output = await workbench.outside.toolgist(["show", address.split("/")[1] ?? ""]);
    await workbench.shows(new RegExp(`^tick ${output.trim().split("\n").length}$`));
  },

  async "Open Full Output opens the newest, and tabs have names of their own"(workbench) {
    const paths = [];
    for (const word of ["older", "newer"]) {
      await workbench.run(`sleep 1; echo ${word}`);
      await workbench.results(new RegExp(`echo ${word}.*ok`)).waitFor();
      await workbench.command("Toolgist: Open Full Output");
      paths.push((await workbench.editorWith(new RegExp(`^${word}\n$`))).path);
    }
    const [older = "", newer] = paths.map((one) => path.basename(one));
    assert.match(older, /^\w+ \d\d:\d\d:\d\d\.log$/);
    assert.notEqual(older, newer);
  },

  async "unsaved edits are saved before a run"(workbench) {
    await workbench.openFile("pytest.ini");
    await workbench.press("ControlOrMeta+End");
    await workbench.page.keyboard.type("# 31337");
    await workbench.editorWith(/31337/);
    await workbench.run("tail -1 pytest.ini");
    await workbench.results(/^# 31337$/).waitFor();
    assert.match(await readFile(path.join(workbench.root, "pytest.ini"), "utf8"), /31337/);
  },

  async "a run that fails opens no file over one that was typed in meanwhile"(workbench) {
    await workbench.run(
      "until [ -e typed ]; do sleep 0.1; done; echo 'shop/cart.py:3:1: error: late'; exit 1",
    );
    await workbench.results(/^until.*running/).waitFor();
    await workbench.press("7");
    await workbench.editorWith(/313377/);
    await workbench.save();
    await writeFile(path.join(workbench.root, "typed"), "");
    await workbench.shows(/313377failed · until/);
    await workbench.page.keyboard.type("8");
    await workbench.editorWith(/3133778/);
    await workbench.save();
    assert.equal(await workbench.page.locator(".tab", { hasText: "cart.py" }).count(), 0);
  },

  async "a search is for plain text, unless a regular expression is chosen"(workbench) {
    await workbench.answer("Toolgist: Search", "shipping(");
    await workbench.editorWith(/def shipping\(amount/);
    await workbench.answer("Toolgist: Search", "FREE_SHIPPING_\\w+ =");
    await workbench.notified("No matches");

    await workbench.command("Toolgist: Search...");
    await workbench.quickInput.getByRole("button", { name: "Use Regular Expression" }).click();
    await workbench.type("Toolgist: Search", "FREE_SHIPPING_\\w+ =");
    await workbench.editorWith(/shop\/cart\.py[^]*FREE_SHIPPING_FROM = 5000/);
    await workbench.answer("Toolgist: Search", "shipping(");
    await workbench.quickInput.getByText(/Unterminated group/).waitFor();
    await workbench.quickInput.getByRole("button", { name: "Use Plain Text" }).click();
    await workbench.page.keyboard.press("Escape");
  },

  async "a search ignores case until told, and covers Untitled tabs"(workbench) {
    const { page, probe } = workbench;
    await writeFile(path.join(workbench.root, "zoo.txt"), "Quokka\n");
    await workbench.openFile("pytest.ini");
    await probe.execute("workbench.action.files.newUntitledFile");
    await workbench.editorWith(/^$/);
    await workbench.press("Enter");
    await page.keyboard.type("a quokka");
    await workbench.editorWith(/a quokka/);
    await workbench.answer("Toolgist: Search", "quokka");
    await workbench.editorWith(/^zoo.txt:1:Quokka\nUntitled-1:2:a quokka\n$/);

    await workbench.command("Toolgist: Search...");
    await workbench.quickInput.getByRole("button", { name: "Match Case" }).click();
    await workbench.type("Toolgist: Search", "quokka");
    await workbench.editorWith(/^Untitled-1:2:a quokka\n$/);
    await workbench.follow(workbench.panel.locator(".detected-link").first());
    assert.equal((await workbench.editorWith(/^\na quokka$/)).line, 2);
    await probe.execute("workbench.action.revertAndCloseActiveEditor");

    await workbench.command("Toolgist: Search...");
    await workbench.quickInput.getByRole("button", { name: "Ignore Case" }).click();
    await page.keyboard.press("Escape");
  },

  async "a double click on Re-run makes one run"(workbench) {
    await workbench.run("echo again >> runs.txt");
    const row = workbench.results(/^echo again.*ok/);
    await row.hover();
    await row.getByRole("button", { name: "Re-run" }).dblclick();
    await row.nth(1).waitFor();
    await workbench.run("sleep 1; wc -l runs.txt");
    await workbench.results(/^2 runs.txt$/).waitFor();
  },

  async "a selection is summarized"(workbench) {
    await workbench.openFile("pytest.ini");
    await workbench.press("ControlOrMeta+Home");
    await workbench.press("Shift+End");
    await workbench.command("Toolgist: Summarize Selection");
    const body = workbench.inline.locator(".comment-body", { hasText: "[pytest]" });
    assert.equal(await body.innerText(), "[pytest]");
  },
};
