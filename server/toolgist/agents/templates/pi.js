export default function (pi) {
  pi.on("tool_result", async ({ toolName, input, details, structuredContent }, { cwd }) => {
    if (toolName !== "bash" || !structuredContent) return;
    const { fullOutputPath } = details ?? {};
    const text = await ask({ command: input.command, cwd, fullOutputPath, structuredContent });
    if (typeof text === "string") return { content: [{ type: "text", text }], structuredContent };
  });
}
