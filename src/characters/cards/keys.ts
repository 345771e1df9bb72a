import { RE2JS } from "re2js";
import type { LoreEntry } from "./lorebook.js";

/** Compiling is not linear: a short pattern can repeat its parts a thousand times. */
const LONGEST_PATTERN = 500;
const SLASHED = /^\/(.+)\/([a-z]*)$/s;
const FLAGS = { i: RE2JS.CASE_INSENSITIVE, m: RE2JS.MULTILINE, s: RE2JS.DOTALL };

/** Exporters set `use_regex` on every entry, so most such keys are plain words. */
export const isPattern = (key: string, { use_regex }: LoreEntry): boolean =>
  SLASHED.test(key) ? use_regex !== false : use_regex === true && /[\\^$.*+?()[\]{}|]/.test(key);

/** A key's pattern, for an engine that runs in linear time. Undefined where it is bad, or needs backtracking. */
export function patternOf(key: string, { case_sensitive }: LoreEntry): RE2JS | undefined {
  const [, source = key, letters = case_sensitive ? "" : "i"] = SLASHED.exec(key) ?? [];
  if (source.length > LONGEST_PATTERN || /[^dgimsuvy]/.test(letters)) return undefined;
  const flags = Object.entries(FLAGS).reduce((all, [letter, flag]) => (letters.includes(letter) ? all | flag : all), 0);
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source), flags | (/\(\?<[=!]/.test(source) ? RE2JS.LOOKBEHINDS : 0));
  } catch {
    return undefined;
  }
}
