// Each of the ledger's calls. A tuned model gets them bare, a sentence at a time; any other gets the guide first.
import { mentions } from "../../base/text.js";
import { assistant, type Message, user } from "../../models/model.js";
import { numberedLines } from "../../problems/sentences.js";
import type { Doubt } from "./book.js";
import { Cast } from "./names.js";
import { notesIn } from "./notation.js";
import type { View } from "./view.js";

/** A call sees this many sentences at most, so that time grows in step with a story's length. */
export const WINDOW = { tuned: 16, untuned: 60 };
const RECALLED = 10;

export interface Line {
  sentence: string;
  reading: string;
}

/** What a new window needs of the story so far: the names in use, and the last sentence for its pronouns. */
export function recapOf(lines: readonly Line[]): string | undefined {
  const last = lines.at(-1);
  if (!last) return undefined;
  const cast = new Cast();
  for (const { reading } of lines.slice(-WINDOW.untuned)) for (const note of notesIn(reading)) cast.named(note);
  const listed = (names: readonly string[]) => names.slice(-RECALLED).join(", ");
  return `People: ${listed(cast.people.all)}\nFacts: ${listed(cast.facts.all)}\n${last.sentence}`;
}

/** A tuned model's conversation: each sentence from `start` on, and its reading. */
export function turnsOf(lines: readonly Line[], start: number): Message[] {
  const recap = recapOf(lines.slice(Math.max(0, start - WINDOW.untuned), start));
  const turns = lines.slice(start).flatMap(({ sentence, reading }) => [user(sentence), assistant(reading)]);
  return recap === undefined ? turns : [{ role: "system", content: recap }, ...turns];
}

export const sentenceTurns = (read: readonly Line[], sentence: string): Message[] => [
  ...turnsOf(read, read.length - (read.length % WINDOW.tuned)),
  user(sentence),
];

export function passageTurn(read: readonly Line[], sentences: readonly string[]): Message {
  const recap = recapOf(read);
  return user(`${recap === undefined ? "" : `So far:\n${recap}\n\n`}${numberedLines(sentences)}`);
}

/** The reader has a further adapter for rules, in the subfolder of this name. */
export const RULES_ADAPTER = "rules";

export const rulesTurn = (rules: string): Message => user(`Rules: ${rules.replace(/\s+/g, " ").trim()}`);

/** Of many facts, it lists those that the question names, and then the latest. */
export function questionTurn(question: string, facts: readonly string[]): Message {
  const named = facts.filter((fact) => mentions(question, fact));
  const kept = [...facts.filter((fact) => !named.includes(fact)), ...named].slice(-RECALLED);
  return user(`Facts: ${facts.filter((fact) => kept.includes(fact)).join(", ")}\n${question}`);
}

export const viewTurn = ({ sentences, beliefs }: View, question: string): Message =>
  user([`Story: ${sentences.join(" ")}`, ...beliefs, question].join("\n"));

/** Which of two views explains what somebody did: the one without the change, or the one with it. */
export function doubtStep(
  sentences: readonly string[],
  { person, sentence, change, earlier }: Doubt,
): { turn: Message; replies: string[] } {
  const told = sentences.slice(Math.max(0, sentence - WINDOW.tuned), sentence);
  const replies = [earlier, change.value].map((value) => `${change.fact} = ${value}`);
  return {
    turn: viewTurn({ sentences: told, beliefs: [] }, `Going by that, what does ${person} take to be so?`),
    replies,
  };
}
