/** Starts VS Code in a browser, with a copy of examples/demo open. */

import { readFileSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import which from "which";
import { startCodeServer } from "./codeServer";
import { Outside } from "./outside";
import { Probes } from "./probe";
import { type Session, Workbench } from "./workbench";

const BROWSER_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export interface Setup {
  settings?: object;
  /** Further files, by their paths from the scratch folder, which holds `demo` and `home`. */
  files?: Record<string, string>;
}

/** Everything that it starts has ended by the time it returns. */
export async function withWorkbench(
  { settings = {}, files = {} }: Setup,
  use: (workbench: Workbench) => Promise<void>,
): Promise<void> {
  const scratch = await realpath(await mkdtemp(path.join(tmpdir(), "toolgist-")));
  const cleanups = [() => rm(scratch, { recursive: true, force: true, maxRetries: 10 })];
  try {
    const root = path.join(scratch, "demo");
    await cp("../../examples/demo", root, { recursive: true });
    for (const [name, text] of Object.entries(files)) {
      await mkdir(path.dirname(path.join(scratch, name)), { recursive: true });
      await writeFile(path.join(scratch, name), text);
    }
    const probes = new Probes(path.join(scratch, "probe.sock"));
    const server = await startCodeServer(scratch, probes.socket, settings);
    cleanups.unshift(() => server.stop());
    const executablePath = await which("chromium");
    const browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS });
    cleanups.unshift(() => browser.close());
    const outside = new Outside(server.env, root);
    cleanups.unshift(() => outside.stop());
    const session: Session = { browser, url: server.url, probes, outside, root };
    try {
      await use(await Workbench.open(session, { folder: root }));
    } catch (error) {
      for (const page of browser.contexts().flatMap((context) => context.pages())) {
        const text = await page.locator("body").innerText();
        console.error(`A window reads:\n${text.replace(/\n(\d+\n)*/g, " | ")}`);
      }
      console.error(`The extension's log reads:\n${await extensionLog(scratch)}`);
      throw error;
    }
  } finally {
    for (const cleanup of cleanups) {
      await cleanup();
    }
  }
}

async function extensionLog(scratch: string): Promise<string> {
  const folder = path.join(scratch, "data", "logs");
  const names = await readdir(folder, { recursive: true });
  const logs = names.filter((name) => name.endsWith("Toolgist.log"));
  return logs.map((name) => readFileSync(path.join(folder, name), "utf8")).join("");
}
