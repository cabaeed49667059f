/** The built client against a real daemon. `toolgist` must be on the PATH. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { connect, DaemonExitedError } from "toolgist-client";

const ASKING = { permissions: { execute: "ask", write: "ask" } };

async function start(t, options = {}) {
  const root = await mkdtemp(path.join(tmpdir(), "toolgist-"));
  const env = { TOOLGIST_STATE_DIR: path.join(root, ".state"), XDG_CONFIG_HOME: root };
  const client = await connect({ roots: [root], env, ...options });
  t.after(async () => {
    await client.close();
    await rm(root, { recursive: true });
  });
  return { client, root };
}

function bash(command, more = {}) {
  return { tool: "bash", arguments: { command, ...more } };
}

/** Starts a command that waits, and gives its result to come and the first line that it prints. */
function begin(client, command, signal) {
  return new Promise((resolve) => {
    const onProgress = ({ tail }) => tail && resolve({ result, line: tail });
    const result = client.executeTool(bash(`${command}; exec sleep 60`), { signal, onProgress });
  });
}

test("calls, requests and settings", async (t) => {
  const { client } = await start(t);
  await client.configure({ limits: { bash: 400 } });
  const result = await client.executeTool(bash("echo é語; seq 9999; exit 3"));
  assert.deepEqual([result.status, result.metadata.budget], ["failed", 400]);
  assert.equal((await client.request("readOutput", { id: result.id, limit: 1 })).text, "é語\n");
  await assert.rejects(client.request("getResult", { id: "nosuchid" }), {
    name: "RequestError",
    code: -32602,
  });
  await assert.rejects(client.executeTool(bash(1n)), /BigInt/);
});

test("a cancelled call keeps its output, and so does one that runs at the close", async (t) => {
  const { client } = await start(t);
  const stop = new AbortController();
  const [first, second] = await Promise.all([
    begin(client, "echo one", stop.signal),
    begin(client, "echo two"),
  ]);
  assert.deepEqual([first.line, second.line], ["one", "two"]);
  stop.abort();
  assert.match((await first.result).llmContent, /^cancelled\none/);
  await client.close();
  assert.match((await second.result).llmContent, /\ntwo/);
  await assert.rejects(client.request("getStats", {}), DaemonExitedError);
});

test("the end of a background command can be awaited, before or after it", async (t) => {
  const { client } = await start(t);
  const started = await client.executeTool(bash("sleep 60", { background: true }));
  const ending = client.finished(started.id);
  await client.executeTool({ tool: "bash_stop", arguments: { id: started.id } });
  assert.equal(started.status, "running");
  assert.notEqual((await ending).status, "running");
  assert.deepEqual(await client.finished(started.id), await ending);
});

test("approval gets the call and its diff, and one that throws denies", async (t) => {
  const asked = [];
  const approve = (call) => {
    asked.push(call);
    if (call.tool === "bash") throw new Error("broken");
    return call.arguments.path === "yes.txt";
  };
  const { client, root } = await start(t, { settings: ASKING, approve });
  for (const name of ["yes.txt", "no.txt"]) {
    const content = "new\n";
    await client.executeTool({
      tool: "file_write",
      arguments: { path: name, content },
      toolCallId: name,
    });
  }
  assert.equal((await client.executeTool(bash("true"))).status, "denied");
  assert.equal(await readFile(path.join(root, "yes.txt"), "utf8"), "new\n");
  assert.equal(existsSync(path.join(root, "no.txt")), false);
  assert.equal(asked[0].toolCallId, "yes.txt");
  assert.match(asked[0].diff, /^\+new$/m);
  assert.equal(asked[2].diff, null);
});

test("a question is withdrawn when its call is cancelled", async (t) => {
  const stop = new AbortController();
  let withdrawn;
  const approve = (_, signal) => {
    withdrawn = once(signal, "abort");
    stop.abort();
    return withdrawn.then(() => true);
  };
  const { client } = await start(t, { settings: ASKING, approve });
  const result = await client.executeTool(bash("true"), { signal: stop.signal });
  assert.equal(result.status, "cancelled");
  await withdrawn;
});

test("without an approver, a call that needs one is denied", async (t) => {
  const { client } = await start(t, { settings: ASKING });
  assert.equal((await client.executeTool(bash("true"))).status, "denied");
});

test("a daemon that dies fails the calls that wait for it", async (t) => {
  const { client } = await start(t);
  const { result, line } = await begin(client, "echo $PPID");
  process.kill(Number(line), "SIGKILL");
  await assert.rejects(result, { name: "DaemonExitedError", message: /SIGKILL/ });
});

test("what keeps the daemon from starting is named", async () => {
  await assert.rejects(connect({ roots: ["no such folder"] }), /is not a folder/);
  await assert.rejects(connect({ command: ["no-such-program"] }), /could not be started/);
  await assert.rejects(connect({ command: ["sh", "-c", "exit 3"] }), /exited with code 3/);
});
