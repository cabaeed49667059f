export const Toolgist = async ({ directory }) => ({
  "tool.execute.after": async ({ tool, args }, result) => {
    if (tool !== "bash" || !result) return;
    const text = await ask({ directory, args, output: result.output, metadata: result.metadata });
    if (typeof text === "string") result.output = text;
  },
});
