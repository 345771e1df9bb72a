import { InputError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { thousands } from "../base/text.js";

/** In characters, for a story and for every other text of an item. */
export const MAX_TEXT = 1_000_000;

export const tooLong = (what: string): string =>
  `the ${what} is longer than the limit of ${thousands(MAX_TEXT)} characters`;

/** The story in a text file; "-" is standard input. */
export async function readStory(file: string): Promise<string> {
  const story = (await readText(file)).trim();
  if (!story) throw new InputError({ file, problem: "the story is empty" });
  if (story.length > MAX_TEXT) throw new InputError({ file, problem: tooLong("story") });
  return story;
}
