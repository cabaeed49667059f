export const Toolgist = async ({ directory }) => ({
  "tool.execute.after": async ({ tool, args, sessionID }, result) => {
    if (tool !== "@SHELL_TOOL@" || !result) return;
    const { output, metadata } = result;
    const text = await ask({ directory, sessionID, args, output, metadata });
    if (typeof text === "string") result.output = text;
  },
});
