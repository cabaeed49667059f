/** A large output's document leaves lines out, so its rows are not the output's lines. */

import type { Stretch } from "../protocol";

/** Rows count from 0, and lines from 1. A row that stands for a gap has no line. */
export function lineAt(stretches: Stretch[], row: number): number | undefined {
  const found = stretches.find((one) => one.row <= row && row < one.row + one.count);
  return found && found.line + row - found.row;
}

export function rowOf(stretches: Stretch[], line: number): number | undefined {
  const found = stretches.find((one) => one.line <= line && line < one.line + one.count);
  return found && found.row + line - found.line;
}
