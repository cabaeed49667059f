/** The few words that stand for a result. */

import type { ResultEntry, Savings } from "../protocol";
import { clipped } from "../text";

const TITLE_LENGTH = 60;
const HEADLINE_LENGTH = 80;
const COMMANDS = ["run", "format", "mcp"];
const EDITORS = ["editor", ""];
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** Such as `pytest -v — 2 failed, 198 passed`. A running call has no headline yet. */
export function caption(
  { title, status, headline: ended }: Pick<ResultEntry, "title" | "status" | "headline">,
  headline = status === "running" ? "" : ended,
): string {
  const command = clipped(title, TITLE_LENGTH);
  return headline ? `${command} — ${clipped(headline, HEADLINE_LENGTH)}` : command;
}

/** What the inline view adds to the caption. The exit code says the least, so it comes last. */
export function details({ inline, headline }: Pick<ResultEntry, "inline" | "headline">): string[] {
  const [first = "", ...rest] = inline.replace(/^← [^:]*: /, "").split("\n");
  const error = /^\[error\] (.*)/.exec(first)?.[1];
  const lines = error === undefined ? [first, ...rest] : [...rest, error];
  return lines.filter((line) => line && line !== headline);
}

type Outcome = Pick<ResultEntry, "status" | "durationMs" | "tokens" | "source">;

/** Such as `failed · 1.8 s · 12.3K tokens saved (98%)`. */
export function outcomeLabel({ status, durationMs, tokens, source }: Outcome): string {
  const parts = [status.replaceAll("_", " ")];
  if (status !== "running" && durationMs) {
    parts.push(durationLabel(durationMs));
  }
  // `saved` is counted against the whole output, of which an agent would have shown only a part.
  if (tokens && tokens.saved > 0 && [...COMMANDS, ...EDITORS].includes(source)) {
    // The model always gets something, however the figure was rounded.
    const percent = Math.min(Math.floor(tokens.savedPercent), 99);
    parts.push(`${tokensLabel(tokens.saved)} saved (${percent}%)`);
  }
  return parts.join(" · ");
}

/** Who made the call, unless an editor did or it is not known. */
export function sourceLabel({ source }: Pick<ResultEntry, "source">): string | undefined {
  if (COMMANDS.includes(source)) {
    return `toolgist ${source}`;
  }
  return EDITORS.includes(source) ? undefined : source;
}

/** Net of what the model read back. A loss is shown as one. */
export function savingsLabel({ savedTokens }: Pick<Savings, "savedTokens">): string {
  if (savedTokens === 0) {
    return "No tokens saved";
  }
  return `${tokensLabel(Math.abs(savedTokens))} ${savedTokens > 0 ? "saved" : "lost"}`;
}

export function tokensLabel(count: number): string {
  return `${COMPACT.format(count)} ${count === 1 ? "token" : "tokens"}`;
}

function durationLabel(ms: number): string {
  if (ms < 1000) {
    return `${ms} ms`;
  }
  const seconds = Math.round(ms / 1000);
  return seconds < 60
    ? `${(ms / 1000).toFixed(1)} s`
    : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
