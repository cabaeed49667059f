/** Writes src/protocol.ts from the protocol's schema. With `--check`, fails if that would change it. */

import { compile } from "json-schema-to-typescript";
import { readFile, writeFile } from "node:fs/promises";

const source = new URL("../../schema.json", import.meta.url);
const target = new URL("../src/protocol.ts", import.meta.url);

function object(properties) {
  return { type: "object", properties, required: Object.keys(properties) };
}

function methods(title, table) {
  const entries = Object.entries(table).map(([name, parts]) => [name, object(parts)]);
  return { title, ...object(Object.fromEntries(entries)) };
}

const protocol = JSON.parse(await readFile(source, "utf8"));
const schema = {
  ...object({
    requests: methods("Requests", protocol.requests),
    clientRequests: methods("ClientRequests", protocol.clientRequests),
    notifications: methods("Notifications", protocol.notifications),
  }),
  $defs: protocol.$defs,
};
const types = await compile(schema, "Protocol", {
  additionalProperties: false,
  bannerComment: "// Written by `make schema` from protocol/schema.json.",
  style: { printWidth: 100 },
});

if (!process.argv.includes("--check")) {
  await writeFile(target, types);
} else if (types !== (await readFile(target, "utf8"))) {
  console.error("src/protocol.ts differs from protocol/schema.json: run `make schema`");
  process.exitCode = 1;
}
