// Written by `toolgist install @NAME@`, and removed by `toolgist uninstall @NAME@`.
import { spawn } from "node:child_process";

const [program, ...words] = @ADAPTER@;

// What to put in a result's place. It is undefined for a result that passes unchanged, and
// whenever the adapter is missing, fails or hangs.
function ask(event) {
  return new Promise((resolve, reject) => {
    const adapter = spawn(program, words, { stdio: ["pipe", "pipe", "ignore"] });
    const timer = setTimeout(() => {
      adapter.kill("SIGKILL");
      reject();
    }, @TIMEOUT@ * 1000);
    const chunks = [];
    const finish = () => {
      clearTimeout(timer);
      resolve(Buffer.concat(chunks).toString());
    };
    adapter.on("error", finish).on("close", finish);
    adapter.stdout.on("data", (chunk) => chunks.push(chunk));
    adapter.stdin.on("error", () => {}).end(JSON.stringify(event));
  })
    .then(JSON.parse)
    .catch(() => undefined);
}
