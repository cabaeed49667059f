/**
 * Runs a command as an agent panel would: asks first, shows progress, and cancels on Ctrl-C.
 *
 *     node examples/run.js "npm test"
 */

import { createInterface } from "node:readline/promises";
import { connect } from "toolgist-client";

const command = process.argv[2] ?? "seq 100000";
const stop = new AbortController();
process.on("SIGINT", () => stop.abort());

const toolgist = await connect({
  settings: { permissions: { execute: "ask" } },
  async approve(call, signal) {
    const terminal = createInterface(process.stdin, process.stdout);
    const answer = terminal.question(`${call.question} [y/N] `, { signal });
    return (await answer.finally(() => terminal.close())) === "y";
  },
});
try {
  const result = await toolgist.executeTool(
    { tool: "bash", arguments: { command } },
    { signal: stop.signal, onProgress: (progress) => console.log(`${progress.lines} lines`) },
  );
  console.log(`\nIn the chat:\n${result.inline}\n\nFor the model:\n${result.llmContent}`);
  const page = await toolgist.request("readOutput", { id: result.id, limit: 3 });
  console.log(`\nIn the side panel, of ${page.totalLines} lines:\n${page.text}`);
} finally {
  await toolgist.close();
}
