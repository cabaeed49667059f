import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { copyFile, readFile } from "node:fs/promises";
import path from "node:path";
import { until } from "../support/until";
import type { Steps, Workbench } from "../support/workbench";

/** A call that VS Code asks the user about, and that they allow. */
export async function allowed(workbench: Workbench, tool: string, input: object): Promise<string> {
  const [text] = await Promise.all([workbench.probe.invoke(tool, input), workbench.agree("Yes")]);
  return text;
}

export const modelSteps: Steps = {
  async "a model reads without asking"({ probe }) {
    assert.match(await probe.invoke("file_read", { path: "shop/cart.py" }), /def shipping/);
  },

  async "a model sees an image"({ probe, root }) {
    await copyFile("../../docs/images/vscode.png", path.join(root, "picture.png"));
    assert.match(await probe.invoke("file_read", { path: "picture.png" }), /<image\/png PNG>$/);
  },

  async "a model types into a terminal command, if the user agrees"(workbench) {
    const command = "read name; echo hello $name";
    const id = /id="(\w+)"/.exec(
      await allowed(workbench, "bash", { command, terminal: true }),
    )?.[1];
    const typed = workbench.probe.invoke("bash_input", { id, text: "world\n" });
    assert.match(await workbench.dialog.innerText(), /type this into a running command[^]*world/);
    await workbench.agree("Yes");
    await typed;
    await workbench.results(/^read name.*ok/).waitFor();
  },

  async "a model's background command can be cancelled"(workbench) {
    await allowed(workbench, "bash", { command: "sleep 901", background: true });
    await workbench.results(/^sleep 901.*running/).waitFor();
    await workbench.command("Toolgist: Cancel");
    await workbench.results(/^sleep 901.*cancelled/).waitFor();
  },

  async "a model's command runs only if the user agrees"(workbench) {
    const refused = workbench.probe.invoke("bash", { command: "touch refused" });
    assert.match(await workbench.dialog.innerText(), /touch refused/);
    await Promise.all([assert.rejects(refused), workbench.agree("Cancel")]);
    assert.ok(!existsSync(path.join(workbench.root, "refused")));
  },

  async "a model gets the roomy budget, and can read the rest"(workbench) {
    const whole = await allowed(workbench, "bash", { command: "seq 1500" });
    assert.equal(whole.trimEnd().split("\n").length, 1500);

    const cut = await allowed(workbench, "bash", { command: "seq 50000" });
    const id = /read_output\(id="(\w+)"/.exec(cut)?.[1];
    const page = await workbench.probe.invoke("read_output", { id, offset: 31234, limit: 1 });
    assert.match(page, /^31234$/m);
    await workbench.results("seq 50000 — ").waitFor();
  },

  async "the TOML file counts, and the workspace's settings do not"(workbench) {
    const text = await allowed(workbench, "http_request", { url: "not a URL" });
    assert.match(text, /permissions\.network is deny/);
  },

  async "the status bar switches the mode, until the setting is removed"(workbench) {
    const grep = () => workbench.probe.invoke("grep", { pattern: "cart|amount" });
    await workbench.savings.click();
    await workbench.choice("brief").click();
    await workbench.savings.filter({ hasText: "brief" }).waitFor();
    assert.doesNotMatch(await grep(), /import cart/);

    await workbench.probe.configure("toolgist.mode");
    await until("summaries are back", async () => (await grep()).includes("import cart"));
  },

  async "the daemon's own question is a dialog, in plain text"(workbench) {
    await workbench.probe.configure("toolgist.permissions.execute", "ask");
    await workbench.run("echo '[a](command:b)'");
    assert.match(await workbench.dialog.innerText(), /echo '\[a\]\(command:b\)'/);
    await workbench.agree("Deny");
    await workbench.results(/command:b.*denied/).waitFor();
    await workbench.probe.configure("toolgist.permissions.execute");
  },

  async "a write that the daemon asks about can be seen as a diff first"(workbench) {
    await workbench.probe.configure("toolgist.permissions.write", "ask");
    const written = workbench.probe.invoke("file_write", { path: "asked.txt", content: "yes\n" });
    await workbench.agree("Yes");
    await workbench.agree("Show Diff");
    await workbench.editorWith(/^\+yes$/m);
    await workbench.notifications.getByRole("button", { name: "Allow" }).click();
    await written;
    assert.equal(await readFile(path.join(workbench.root, "asked.txt"), "utf8"), "yes\n");
    await workbench.probe.configure("toolgist.permissions.write");
  },
};
