import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";

const own = @OWN_FOLDER@;

// Asks about the text of an MCP tool's result. Its other blocks stay as they are.
async function replaced(blocks, call) {
  const texts = blocks.filter(({ type }) => type === "text");
  const text = await ask({ ...call, texts: texts.map((block) => block.text) });
  if (typeof text !== "string") return blocks;
  return [{ type: "text", text }, ...blocks.filter((block) => !texts.includes(block))];
}

// The agent can lose parts of a short output too, which the copy then puts back.
function restore(result, copy) {
  try {
    if (result.metadata.truncated || !existsSync(`${copy}/whole`)) return;
    if (statSync(`${copy}/output`).size > @SHOWN_BYTES@) return;
    const text = readFileSync(`${copy}/output`, "utf8");
    if (result.metadata.exit !== null && text.length > result.output.length) result.output = text;
  } catch {} // The agent's own text stays.
}

// Version 1, and Kilo.
async function server({ directory }) {
  let shell = process.env.SHELL;
  const copies = new Map(); // By call: the folder for a copy of its output.
  const remove = (folder) => folder && rmSync(folder, { recursive: true, force: true });
  process.once("exit", () => copies.forEach(remove));
  return {
    config: async (config) => void (shell = config.shell || shell),
    "tool.execute.before": async ({ tool, callID }) => {
      if (tool === "@SHELL_TOOL@") copies.set(callID, undefined);
    },
    // It comes after the agent's rules have allowed the command, which is not changed.
    "shell.env": async ({ callID }, { env }) => {
      // In place of fish and nu, the agent starts bash or zsh.
      const readsOurs = /(^|\/)(bash|zsh|fish|nu)$/.test(shell || "bash");
      if (!copies.has(callID) || !readsOurs || !existsSync(`${own}/zsh/.zshenv`)) return;
      try {
        copies.set(callID, (env.TOOLGIST_COPY = mkdtempSync(`${tmpdir()}/toolgist-`)));
      } catch {
        return;
      }
      env.TOOLGIST_BASH_ENV = env.BASH_ENV ?? process.env.BASH_ENV ?? "";
      env.TOOLGIST_ZDOTDIR = env.ZDOTDIR ?? process.env.ZDOTDIR ?? "";
      Object.assign(env, { BASH_ENV: `${own}/bash-env`, ZDOTDIR: `${own}/zsh` });
    },
    "tool.execute.after": async ({ tool, args, sessionID, callID }, result) => {
      const call = { version: 1, directory, sessionID, tool, args };
      if (tool === "@SHELL_TOOL@" && result) {
        restore(result, copies.get(callID));
        const { output, metadata } = result;
        const text = await ask({ ...call, output, metadata, copy: copies.get(callID) });
        if (typeof text === "string") result.output = text;
      } else if (Array.isArray(result?.content)) {
        result.content = await replaced(result.content, call);
      }
      remove(copies.get(callID));
      copies.delete(callID);
    },
  };
}

// Version 2.
async function setup(context) {
  // A summary names `read_output` as a tool, so the model must be able to call it without a script.
  await context.mcp.transform((servers) => {
    if (servers.get("toolgist")) servers.update("toolgist", (entry) => void (entry.codemode = false));
  });
  const scripts = new Set(); // The calls that a script makes have its id, and are for its eyes.
  await context.tool.hook("execute.before", ({ tool, id }) => {
    if (tool === "execute") scripts.add(id);
  });
  await context.tool.hook("execute.after", async (event) => {
    const { tool, id, input: args, sessionID, result } = event;
    if (tool === "execute") scripts.delete(id);
    if (scripts.has(id) || !Array.isArray(result?.content)) return;
    const call = { version: 2, directory: context.location.directory, sessionID, tool, args };
    const [first, ...rest] = result.content;
    if (tool === "shell") {
      const text = await ask({ ...call, output: first?.text, metadata: result.metadata });
      if (typeof text === "string") result.content = [{ type: "text", text }, ...rest];
    } else if (tool.includes("_") || result.metadata?.toolCalls?.length) {
      result.content = await replaced(result.content, call);
    }
  });
}

export default { id: "toolgist", server, setup };
