import { jsonrepair } from "jsonrepair";
import { isRecord, parseJson } from "../../base/json.js";
import { excerpt, labelOf, plain } from "../../base/text.js";
import { resolveChoice } from "../../models/resolve.js";

export const MAX_CHOICES = 100;

/** Stops with a message that names the file and the place. */
export type Refuse = (problem: string, fix?: string) => never;

export function textOf(value: unknown, what: string, refuse: Refuse): string {
  if (value instanceof Date)
    refuse(`the spreadsheet made a date of the ${what}`, "Format the column as text, and type it again.");
  if (typeof value === "object" && value !== null) refuse(`the ${what} must be text`);
  return String(value ?? "")
    .normalize()
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00A0", " ")
    .trim();
}

/** A list written out in one cell: as JSON, as Python prints it, or separated by | or line ends. */
function listIn(cell: string): unknown {
  if (cell.includes("|") && !/^\[\s*["']/.test(cell)) return cell.split("|");
  if (!/^\[.*\]$|^\{.*\}$/s.test(cell)) return cell.split("\n");
  try {
    return parseJson(jsonrepair(cell), "");
  } catch {
    return [cell];
  }
}

/** The choices that a field or a row's columns give, or undefined for none. */
export function choicesOf(given: unknown, refuse: Refuse): string[] | undefined {
  const list = typeof given === "string" ? listIn(given.trim()) : (given ?? []);
  const values = isRecord(list) && !(list instanceof Date) ? (list.text ?? Object.values(list)) : list;
  const texts = [values].flat().map((value) => textOf(value, "choice", refuse));
  const choices = texts.slice(0, texts.findLastIndex(Boolean) + 1);
  if (choices.length === 0) return undefined;
  if (choices.length === 1)
    refuse(`there is only one choice, "${excerpt(choices[0] ?? "", 60)}"`, "Separate choices with |.");
  if (choices.length > MAX_CHOICES) refuse(`there are more than ${MAX_CHOICES} choices`);
  if (choices.includes("")) refuse(`choice ${labelOf(choices.indexOf(""))} is empty, though a later one is not`);
  const bare = choices.map((choice, index) => choice.replace(new RegExp(`^\\(?${labelOf(index)}[.):]\\s+`, "i"), ""));
  return bare.every((choice, index) => choice !== choices[index]) ? bare : choices;
}

export interface Gold {
  text: string;
  /** The answer was a letter, and no choice's text. */
  byLetter: boolean;
  /** The answer was the text of one choice and the letter of another. */
  twoWays: boolean;
}

/** The choice that an answer means, given as its text or its letter. */
export function goldOf(answer: string, choices: readonly string[], refuse: Refuse): Gold {
  const text = resolveChoice(answer, choices);
  if (text === undefined) {
    const fix = /^\d+$/.test(answer)
      ? "A number could count from 0 or from 1: give the choice's text or letter."
      : "Give the text or the letter of one choice.";
    refuse(`the answer "${excerpt(answer, 60)}" is not one of the choices (${excerpt(choices.join(" | "))})`, fix);
  }
  const lettered = choices.find((_, index) => labelOf(index) === answer.toUpperCase());
  return {
    text,
    byLetter: lettered === text && plain(text) !== plain(answer),
    twoWays: lettered !== undefined && lettered !== text,
  };
}
