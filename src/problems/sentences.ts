export interface Sentences {
  /** Sentence 1 is at index 0. */
  sentences: string[];
  /** The story came as numbered lines or as turns of a dialogue, so its events are already apart. */
  marked: boolean;
}

const NUMBERED = /^[([]?(\d+)[.):\]]?\s+(.*)$/;
const TURN = /^\p{L}[\p{L}\p{N}.'’-]*(?: [\p{L}\p{N}.'’-]+){0,2}(?::\s|：)/u;
// The segmenter takes the full stop of a title for the end of a sentence.
const TITLE = /(?:^|[\s"“(])(?:Mr|Mrs|Ms|Mx|Dr|Prof|St|Capt|Sgt|Lt|Rev|Mt|vs)\.$/;

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

function sentencesOfProse(paragraph: string): string[] {
  const sentences: string[] = [];
  for (const { segment } of segmenter.segment(paragraph)) {
    const previous = sentences.at(-1);
    // A small letter goes on after speech: "Where is it?" asked Ana.
    const goesOn = previous !== undefined && (TITLE.test(previous.trimEnd()) || /^\p{Ll}/u.test(segment));
    if (goesOn) sentences[sentences.length - 1] = previous + segment;
    else sentences.push(segment);
  }
  return sentences.map((sentence) => sentence.trim());
}

/** Joins the lines that an editor wrapped in mid-sentence. */
function unwrapped(story: string): string[] {
  const lines: string[] = [];
  // In a story with no full stops, each line that starts with a capital is a sentence.
  const punctuated = /[.!?]\s/.test(story);
  for (const line of story.split(/\r\n?|\n/).map((text) => text.trim())) {
    const previous = lines.at(-1);
    const endsOpen = previous !== undefined && /[\p{L},;]$/u.test(previous);
    const wrapped =
      endsOpen && (punctuated || /^\p{Ll}/u.test(line)) && line && !TURN.test(line) && !NUMBERED.test(line);
    if (wrapped) lines[lines.length - 1] = `${previous} ${line}`;
    else lines.push(line);
  }
  return lines.filter(Boolean);
}

/** Splits a story into the sentences that traces count. Nothing is dropped but the lines' own numbers. */
export function sentencesOf(story: string): Sentences {
  const lines = unwrapped(story);
  const numbered = lines.map((line) => NUMBERED.exec(line));
  if (numbered.every((match, index) => Number(match?.[1]) === index + 1) && lines.length > 1) {
    return { sentences: numbered.map((match) => match?.[2] ?? ""), marked: true };
  }
  const turns = lines.filter((line) => TURN.test(line)).length;
  if (turns > 1 && turns >= lines.length / 2) return { sentences: lines, marked: true };
  return { sentences: lines.flatMap(sentencesOfProse), marked: false };
}

export const numberedLines = (sentences: readonly string[]): string =>
  sentences.map((sentence, index) => `${index + 1}. ${sentence}`).join("\n");
