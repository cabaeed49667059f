export default function (pi) {
  pi.on("tool_result", async (event, context) => {
    const { toolName, structuredContent } = event;
    const isOthers = event.details?.server && event.details.server !== "toolgist";
    if (!(toolName === "@SHELL_TOOL@" || isOthers) || !structuredContent) return;
    const session = context.sessionManager?.getSessionId();
    const content = await ask({ ...event, cwd: context.cwd, session });
    if (Array.isArray(content)) return { content, structuredContent };
  });
}
