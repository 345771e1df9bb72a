import { isRecord } from "../base/json.js";
import { labelOf, plain } from "../base/text.js";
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

/** What a reply offers as its answer: its last line if that is "Answer: …", or else all of it. */
export function statedAnswer(reply: string): string {
  const text = undressed(splitThinking(reply).text);
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  const [beforeLast = "", last = ""] = ["", ...lines].slice(-2);
  if (last.search(ANSWER_LEAD) >= 0) return last.split(ANSWER_LEAD).at(-1) ?? "";
  const isAnnounced = beforeLast !== "" && beforeLast.split(ANSWER_LEAD).at(-1) === "";
  return isAnnounced ? last : (answerField(text) ?? text);
}

function only(matching: readonly string[]): string | undefined {
  return new Set(matching).size === 1 ? matching[0] : undefined;
}

function byText(text: string, choices: readonly string[]): string | undefined {
  const wanted = plain(text);
  const equal = (form: string) => only(choices.filter((choice) => plain(choice) === form));
  return choices.find((choice) => choice === text) ?? equal(wanted) ?? equal(wanted.replace(LEADING_PREPOSITION, ""));
}

const byLabel = (label: string | undefined, choices: readonly string[]): string | undefined =>
  choices.find((_, index) => labelOf(index) === label?.toUpperCase());

/**
 * The one choice that a reply gives, or undefined if it gives none or several. The stated answer as a whole must be
 * the choice or its label: a reply never counts because a choice occurs somewhere in it.
 */
export function resolveChoice(reply: string, choices: readonly string[]): string | undefined {
  if (choices.includes(reply)) return reply;
  const stated = statedAnswer(reply).replace(/^["'“‘${]+|["'”’$}]+(?=\.?$)/g, "");
  const [, bracketed, leading = bracketed, following] = LABEL_FIRST.exec(stated) ?? [];
  const [, preceding, trailing] = LABEL_LAST.exec(stated) ?? [];
  const labelled = byLabel(leading ?? trailing, choices);
  const named = labelled && byText(following ?? preceding ?? "", choices);
  // A label and a text together must agree. Otherwise "A. vase" would pass as "a vase".
  if (named && !choices.includes(stated)) return named === labelled ? named : undefined;
  return byText(stated, choices) ?? byLabel(BARE_LABEL.exec(stated)?.[1], choices);
}
