import assert from "node:assert/strict";
import { existsSync } from "node:fs";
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
};
