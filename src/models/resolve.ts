import { isRecord } from "../base/json.js";
import { only } from "../base/lists.js";
import { labelOf, mentions, plain } from "../base/text.js";
import { splitThinking } from "./thinking.js";

const ANSWER_LEAD =
  /(?:^|[.!?。]\s*)(?:(?:so|thus|therefore|hence),?\s+)?(?:(?:the|my)\s+)?(?:(?:final|correct|right|best)\s+)?(?:answer|choice|答案)\s*(?:is\b\s*[:：]?|[:：]|是[:：]?|[-–—=](?=\s))\s*/gi;
const BARE_LABEL = /^(?:(?:option|choice)\s+)?[([]{0,2}([a-z])[)\]]{0,2}[.:。]?$/i;
const LABEL_FIRST =
  /^(?:(?:option|choice)\s+)?(?:[([]([a-z])[)\]][.:]?|([a-z])(?:[.):、]|\s[-–—]\s|\s(?=\()))\s*(.+)$/is;
const LABEL_LAST = /^(.+?)\s*\((?:option\s+)?([a-z])\)\.?$/is;
const LEADING_PREPOSITION = /^(?:in|inside|into|on|at) /;

const undressed = (text: string): string =>
  text
    .replace(/^```\w*\n|<\/?answer>|\\(?:boxed|text|textbf)(?=\{)/g, "")
    .replace(/[*`]|^\s*(?:#+|[->])\s/gm, "")
    .trim();

/** The answer in `{"answer": …}`, which is how a choice comes back from structured output. */
export function answerField(text: string): string | undefined {
  if (!text.trimStart().startsWith("{")) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    const answer = isRecord(value) ? value.answer : undefined;
    return typeof answer === "string" || typeof answer === "number" ? String(answer) : undefined;
  } catch {
    return undefined;
  }
}

const WHOLE_LINE_ANSWER = /^\$*\{.*\}\$*$/;

/** What a reply offers as its answer (its last "Answer: …" line, or else all of it), and what it says after that. */
function statement(reply: string): { stated: string; afterword: string } {
  const text = undressed(splitThinking(reply).text);
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  const last = lines.at(-1) ?? "";
  if (WHOLE_LINE_ANSWER.test(last)) return { stated: answerField(last) ?? last, afterword: "" };
  const at = lines.findLastIndex((line) => line.search(ANSWER_LEAD) >= 0);
  if (at < 0) return { stated: answerField(text) ?? text, afterword: "" };
  const [stated = "", ...rest] = [lines[at]?.split(ANSWER_LEAD).at(-1), ...lines.slice(at + 1)].filter(Boolean);
  return { stated, afterword: rest.join(" ") };
}

export const statedAnswer = (reply: string): string => statement(reply).stated;

/** The one choice that this text is, but for case, articles, punctuation and a leading preposition. */
export function choiceNamed(text: string, choices: readonly string[]): string | undefined {
  const wanted = plain(text);
  const equal = (form: string) => only(choices.filter((choice) => plain(choice) === form));
  return choices.find((choice) => choice === text) ?? equal(wanted) ?? equal(wanted.replace(LEADING_PREPOSITION, ""));
}

const byLabel = (label: string | undefined, choices: readonly string[]): string | undefined =>
  choices.find((_, index) => labelOf(index) === label?.toUpperCase());

function choiceStated(stated: string, choices: readonly string[]): string | undefined {
  const [, bracketed, leading = bracketed, following] = LABEL_FIRST.exec(stated) ?? [];
  const [, preceding, trailing] = LABEL_LAST.exec(stated) ?? [];
  const labelled = byLabel(leading ?? trailing, choices);
  const named = labelled && choiceNamed(following ?? preceding ?? "", choices);
  // A label and a text together must agree. Otherwise "A. vase" would pass as "a vase".
  if (named && !choices.includes(stated)) return named === labelled ? named : undefined;
  return choiceNamed(stated, choices) ?? byLabel(BARE_LABEL.exec(stated)?.[1], choices);
}

function pointsTo(text: string, choice: string, index: number): boolean {
  const label = labelOf(index);
  return mentions(text, choice) || (label !== "I" && new RegExp(`\\b${label}\\b`).test(text));
}

/**
 * The one choice that a reply gives, or undefined if it gives none or several. The stated answer as a whole must be
 * the choice or its label: a reply never counts because a choice occurs somewhere in it.
 */
export function resolveChoice(reply: string, choices: readonly string[]): string | undefined {
  if (choices.includes(reply)) return reply;
  const { stated, afterword } = statement(reply);
  const choice = choiceStated(stated.replace(/^["'“‘${]+|["'”’$}]+(?=\.?$)/g, ""), choices);
  const wavers =
    afterword !== "" && choices.some((other, index) => other !== choice && pointsTo(afterword, other, index));
  return wavers ? undefined : choice;
}
