/**
 * The packaged extension in a real VS Code, against the real daemon. Stops at the first failure.
 * Usage: session.ts [SCENARIO...]
 */

import assert from "node:assert/strict";
import { withWorkbench } from "../support/launch";
import type { Steps } from "../support/workbench";
import { commandSteps } from "./commands";
import { daemonSteps } from "./daemon";
import { editSteps } from "./edits";
import { failingSuiteSteps } from "./failingSuite";
import { largeOutputSteps } from "./largeOutput";
import { modelSteps } from "./model";
import { outsideSteps } from "./outside";
import { windowSteps } from "./windows";

const files = {
  "home/.config/toolgist/config.toml": '[permissions]\nnetwork = "deny"\n',
  "demo/.vscode/settings.json": JSON.stringify({
    "toolgist.path": "named-by-the-workspace",
    "toolgist.permissions.network": "allow",
  }),
};
const scenarios: Record<string, Steps> = {
  failingSuite: failingSuiteSteps,
  outside: outsideSteps,
  commands: commandSteps,
  largeOutput: largeOutputSteps,
  model: modelSteps,
  edits: editSteps,
  windows: windowSteps,
  daemon: daemonSteps,
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(scenarios);

await withWorkbench({ files }, async (workbench) => {
  for (const scenario of chosen) {
    const steps = scenarios[scenario];
    assert.ok(steps, `the scenarios are ${Object.keys(scenarios).join(", ")}`);
    await workbench.tidy();
    for (const [name, step] of Object.entries(steps)) {
      console.log(name);
      await step(workbench);
    }
  }
});
console.log("All steps passed.");
