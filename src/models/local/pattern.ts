/**
 * What may still be written of a constrained reply. Unlike the engine's own grammars, a pattern can say which text is
 * forced, and forced text costs a quarter of sampled text.
 */
export type Pattern =
  | { kind: "end" }
  | { kind: "text"; text: string; next: Pattern }
  | { kind: "run"; of: keyof typeof RUNS; least: number; most: number; next: Pattern }
  // Lazy, since nested lists would otherwise be spelled out to their bounds.
  | { kind: "either"; options: () => readonly Pattern[] };

type Settled = Exclude<Pattern, { kind: "either" }>;

const RUNS = {
  string: { allows: /[^"\\\p{Cc}]/u, grammar: String.raw`([^"\\\x00-\x1F\x7F-\x9F] | "\\" ["\\n])` },
  digits: { allows: /\d/, grammar: "[0-9]" },
};

/** A grammar need only hold for one token. It looks this many characters past the run that it starts in. */
const LOOKAHEAD = 32;

export const END: Pattern = { kind: "end" };

export const text = (content: string, next: Pattern): Pattern =>
  content ? { kind: "text", text: content, next } : next;

export const run = (of: keyof typeof RUNS, least: number, most: number, next: Pattern): Pattern =>
  most > 0 ? { kind: "run", of, least: Math.max(0, least), most, next } : next;

export const either = (options: () => readonly Pattern[]): Pattern => ({ kind: "either", options });

const settle = (pattern: Pattern): Settled[] =>
  pattern.kind === "either" ? pattern.options().flatMap(settle) : [pattern];

function afterCharacter(pattern: Pattern, character: string): Pattern[] {
  return settle(pattern).flatMap((option) => {
    if (option.kind === "end") return [];
    if (option.kind === "text") {
      return option.text.startsWith(character) ? [text(option.text.slice(character.length), option.next)] : [];
    }
    const rest = run(option.of, option.least - 1, option.most - 1, option.next);
    if (RUNS[option.of].allows.test(character)) return [rest];
    if (option.of === "string" && character === "\\") return [...'"\\n'].map((escaped) => text(escaped, rest));
    return option.least === 0 ? afterCharacter(option.next, character) : [];
  });
}

/** What remains once this text is written, or undefined if the pattern does not allow it. */
export function after(pattern: Pattern, written: string): Pattern | undefined {
  let options = [pattern];
  for (const character of written) options = options.flatMap((option) => afterCharacter(option, character));
  return options.length > 0 ? either(() => options) : undefined;
}

export const isFinished = (pattern: Pattern): boolean => settle(pattern).every(({ kind }) => kind === "end");

/** The text that must come next, whatever the model wants. */
export function forcedText(pattern: Pattern): string {
  let forced = "";
  for (let rest: Pattern | undefined = pattern; rest; ) {
    const starts = new Set(
      settle(rest).map((option) => (option.kind === "text" ? [...option.text.slice(0, 2)][0] : "")),
    );
    const [character] = starts;
    if (starts.size > 1 || !character) break;
    forced += character;
    rest = after(rest, character);
  }
  return forced;
}

/** The pattern's start in GBNF, as far as the next token can reach. */
export function grammarOf(pattern: Pattern): string {
  // `branches` stops lists of choices from multiplying.
  const rule = (rest: Pattern, reach: number, branches: number): string => {
    if (reach <= 0 || rest.kind === "end") return '""';
    if (rest.kind === "text") {
      const start = [...rest.text].slice(0, reach);
      return `${JSON.stringify(start.join(""))} ${rule(rest.next, reach - start.length, branches)}`;
    }
    if (rest.kind === "either") {
      const options = settle(rest);
      const left = branches - (options.length > 1 ? 1 : 0);
      return left < 0 ? '""' : `(${options.map((option) => rule(option, reach, left)).join(" | ")})`;
    }
    if (reach < LOOKAHEAD) return '""';
    const count = `{${Math.min(rest.least, LOOKAHEAD)},${Math.min(rest.most, LOOKAHEAD)}}`;
    // A run that must go on past the lookahead cannot be closed by this token.
    return `${RUNS[rest.of].grammar}${count} ${rule(rest.next, rest.least > LOOKAHEAD ? 0 : reach - 1, branches)}`;
  };
  return `root ::= ${rule(pattern, LOOKAHEAD, 2)}`;
}
