export default function (pi) {
  pi.on("tool_result", async ({ toolName, input, details, structuredContent }, context) => {
    if (toolName !== "@SHELL_TOOL@" || !structuredContent) return;
    const { fullOutputPath } = details ?? {};
    const where = { cwd: context.cwd, session: context.sessionManager?.getSessionId() };
    const text = await ask({ command: input.command, ...where, fullOutputPath, structuredContent });
    if (typeof text === "string") return { content: [{ type: "text", text }], structuredContent };
  });
}
