import { existsSync } from "node:fs";
import path from "node:path";

/** The folder of the ripgrep that comes with VS Code, which moved in 1.122. */
export function ripgrepFolder(appRoot: string): string | undefined {
  const folders = [`ripgrep-universal/bin/${process.platform}-${process.arch}`, "ripgrep/bin"];
  return ["node_modules", "node_modules.asar.unpacked"]
    .flatMap((modules) => folders.map((folder) => path.join(appRoot, modules, "@vscode", folder)))
    .find((folder) => existsSync(folder));
}
