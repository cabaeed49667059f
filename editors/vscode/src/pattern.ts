/** What a search is for, with the three switches of VS Code's own. */

export interface Switches {
  matchCase: boolean;
  wholeWord: boolean;
  isRegex: boolean;
}

/** The arguments of the daemon's `grep`. */
export interface Query {
  pattern: string;
  literal?: true;
  ignore_case?: true;
}

/** An escape or a class is matched first, so that what it holds is not taken for syntax. */
const NEEDS_BACKTRACKING = /(\\[1-9k]|\(\?<?[=!])|\\.|\[(?:\\.|[^\]\\])*\]/g;

export function queryOf(text: string, { matchCase, wholeWord, isRegex }: Switches): Query {
  const ignore_case = matchCase ? undefined : true;
  if (!wholeWord) {
    return { pattern: text, literal: isRegex ? undefined : true, ignore_case };
  }
  if (isRegex) {
    return { pattern: `\\b(?:${text})\\b`, ignore_case };
  }
  const edge = (letter: RegExp) => (letter.test(text) ? "\\b" : "");
  return { pattern: edge(/^\w/) + escaped(text) + edge(/\w$/), ignore_case };
}

/** As one regular expression, less `ignore_case`. */
export function sourceOf({ pattern, literal }: Query): string {
  return literal ? escaped(pattern) : pattern;
}

/** It throws for a pattern that is not valid. Only `\p{…}` needs the stricter Unicode syntax. */
export function regExpOf(query: Query): RegExp {
  const source = sourceOf(query);
  const unicode = !query.literal && /\\p\{/i.test(source) ? "u" : "";
  return new RegExp(source, unicode + (query.ignore_case ? "i" : ""));
}

/** Why a regular expression cannot be searched for, if it cannot. */
export function flawIn(pattern: string): string | undefined {
  try {
    regExpOf({ pattern });
  } catch (error) {
    return (error as SyntaxError).message;
  }
  return [...pattern.matchAll(NEEDS_BACKTRACKING)].some(([, found]) => found)
    ? "Look-ahead, look-behind and backreferences are not supported."
    : undefined;
}

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
