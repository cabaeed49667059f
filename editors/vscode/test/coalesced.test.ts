import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { coalesced } from "../src/coalesced";

test("slow work does not pile up, and the last call is served", async ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const runs: (() => void)[] = [];
  const call = coalesced(10, () => new Promise<void>((finish) => runs.push(finish)));
  for (let count = 0; count < 100; count++) {
    call();
    mock.timers.tick(10);
  }
  assert.equal(runs.length, 1);
  for (const index of [0, 1]) {
    runs[index]?.();
    await settle();
    mock.timers.tick(10);
    assert.equal(runs.length, 2);
  }
});
