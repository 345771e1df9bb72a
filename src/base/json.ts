import { InputError, messageOf } from "./errors.js";
import { readText } from "./files.js";

export const MAX_NESTING = 64;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Checked on the text, since parsing millions of open brackets takes long. */
function nestsTooDeep(text: string): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length && depth <= MAX_NESTING; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
  }
  return depth > MAX_NESTING;
}

/** `JSON.parse`, with an error that names the file and the place. */
export function parseJson(text: string, file: string, place?: string): unknown {
  if (nestsTooDeep(text)) {
    throw new InputError({ file, place, problem: `the JSON nests deeper than the limit of ${MAX_NESTING} levels` });
  }
  try {
    return JSON.parse(text);
  } catch (cause) {
    const position = /at position (\d+)/.exec(messageOf(cause))?.[1];
    const line = position && `line ${text.slice(0, Number(position)).split("\n").length}`;
    throw new InputError({
      file,
      place: place ?? line,
      problem: `this is not valid JSON (${messageOf(cause)})`,
      cause,
    });
  }
}

export const readJson = async (file: string): Promise<unknown> => parseJson(await readText(file), file);
