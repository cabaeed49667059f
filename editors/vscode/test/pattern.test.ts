import assert from "node:assert/strict";
import { test } from "node:test";
import { flawIn, queryOf, regExpOf, type Switches } from "../src/pattern";

test("the switches select what VS Code's own do", () => {
  const lines = ["Quokka(1)", "quokka(1)", "quokkas", "a.b"];
  const cases: [text: string, on: Partial<Switches>, found: string[]][] = [
    ["quokka", {}, ["Quokka(1)", "quokka(1)", "quokkas"]],
    ["quokka", { matchCase: true }, ["quokka(1)", "quokkas"]],
    ["quokka", { wholeWord: true }, ["Quokka(1)", "quokka(1)"]],
    ["quokka(1)", { wholeWord: true, matchCase: true }, ["quokka(1)"]],
    [".", {}, ["a.b"]],
    ["okka|b", { isRegex: true, wholeWord: true }, ["a.b"]],
  ];
  for (const [text, on, found] of cases) {
    const switches = { matchCase: false, wholeWord: false, isRegex: false, ...on };
    const pattern = regExpOf(queryOf(text, switches));
    assert.deepEqual(
      lines.filter((line) => pattern.test(line)),
      found,
    );
  }
});

test("a pattern's flaw is named for a person", () => {
  assert.match(flawIn("shipping(") ?? "", /Unterminated group/);
  for (const pattern of ["a(?=b)", "(?<!a)b", "(a)\\1"]) {
    assert.match(flawIn(pattern) ?? "", /not supported/);
  }
  for (const pattern of ["a\\(?=b", "[(?=]", "\\\\1", "\\p{L}+", "a\\-b"]) {
    assert.equal(flawIn(pattern), undefined);
  }
});
