/** Makes a tool's text fit to show: on one line, and never read as markup. */

const ZERO_WIDTH_SPACE = "\u200b";

/** For notifications and pick lists, which turn `[a](command:b)` and `$(icon)` into controls. */
export function inert(text: string): string {
  return text.replace(/([\]$])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

/** A Markdown code block that nothing in `text` can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** On one line, and cut between graphemes. */
export function clipped(text: string, length: number): string {
  const segments = new Intl.Segmenter().segment(text.trim().replace(/\s*\n\s*/g, " "));
  const graphemes = Array.from(segments, ({ segment }) => segment);
  return graphemes.slice(0, length).join("") + (graphemes.length > length ? "…" : "");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
