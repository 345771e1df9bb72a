import { excerpt } from "../../base/text.js";
import { askAnswer, askJson, askText } from "../../models/ask.js";
import { Unparsed } from "../../models/faults.js";
import type { Message, Model } from "../../models/model.js";
import type { Problem } from "../../problems/problem.js";
import { sentencesOf } from "../../problems/sentences.js";
import { bySentence, textUpTo } from "../prompt-parts.js";
import { GUIDE } from "./guide.js";
import { Cast } from "./names.js";
import {
  isWellFormed,
  NOTHING,
  type Note,
  notesIn,
  type Question,
  questionIn,
  WORLDS,
  type World,
  worldIn,
} from "./notation.js";
import { type Line, passageTurn, questionTurn, RULES_ADAPTER, rulesTurn, sentenceTurns, WINDOW } from "./steps.js";

/** A story as a model read it. */
export interface ReadStory {
  sentences: string[];
  /** The model's own words for each sentence. */
  readings: string[];
  /** Each sentence's events, under the cast's names. */
  notes: Note[][];
  cast: Cast;
  world: World;
}

const LONGEST_READING = { tokens: 60, characters: 240 };

// For dry runs. The question is one that needs a last call, so that an estimate errs on the high side.
const TYPICAL = { sentence: "Ana: ring = vase", question: "Ana: ring (acts)" };

export const isTuned = (model: Model): boolean => model.tunedFor === "ledger";

export const guided = (model: Model, ...turns: readonly Message[]): Message[] => [
  ...(isTuned(model) ? [] : GUIDE),
  ...turns,
];

/** A thinking model needs room, so only the tuned one has a limit. */
const limitOf = (model: Model) => (isTuned(model) ? { maxTokens: LONGEST_READING.tokens } : {});

async function readNext(read: readonly Line[], rest: readonly string[], model: Model): Promise<Line[]> {
  if (isTuned(model)) {
    const [sentence = ""] = rest;
    const messages = sentenceTurns(read, sentence);
    const { text, stop } = await model.generate({ messages, typical: TYPICAL.sentence, ...limitOf(model) });
    // Of a reading that was cut off, the last event may not be whole.
    const whole = stop === "end" ? text : text.replace(/;?[^;]*$/, "");
    return [{ sentence, reading: whole.trim() || NOTHING }];
  }
  const shape = bySentence(rest, textUpTo(LONGEST_READING.characters));
  const typical = JSON.stringify(Object.fromEntries(rest.map((_, index) => [index + 1, TYPICAL.sentence])));
  const { value } = await askJson(model, { messages: guided(model, passageTurn(read, rest)), typical }, shape);
  return rest.map((sentence, index) => ({ sentence, reading: value[index + 1]?.trim() || NOTHING }));
}

export function storyFrom(lines: readonly Line[], world: World): ReadStory {
  const cast = new Cast();
  return {
    sentences: lines.map(({ sentence }) => sentence),
    readings: lines.map(({ reading }) => reading),
    notes: lines.map(({ reading }) => notesIn(reading).map((note) => cast.named(note))),
    cast,
    world,
  };
}

export async function readRules(rules: string | undefined, model: Model): Promise<World> {
  if (!rules?.trim()) return worldIn(NOTHING);
  const prompt = { messages: guided(model, rulesTurn(rules)), ...(isTuned(model) && { subadapter: RULES_ADAPTER }) };
  return worldIn(await askAnswer(model, prompt, WORLDS));
}

/** Has the model read a story and its rules. It never sees the question, so all questions share these calls. */
export async function readStory({ story, rules }: Pick<Problem, "story" | "rules">, model: Model): Promise<ReadStory> {
  const world = await readRules(rules, model);
  const { sentences } = sentencesOf(story);
  const lines: Line[] = [];
  while (lines.length < sentences.length) {
    lines.push(...(await readNext(lines, sentences.slice(lines.length, lines.length + WINDOW.untuned), model)));
  }
  const garbled = lines.filter(({ reading }) => !isWellFormed(reading));
  if (garbled.length > lines.length / 2) {
    throw new Unparsed("most sentences' readings are not in the ledger's notation", excerpt(garbled[0]?.reading ?? ""));
  }
  return storyFrom(lines, world);
}

/** A question may use the other half of a full name. The story tells, by writing the two together. */
function personMeant(name: string, { cast: { people }, sentences }: ReadStory): string {
  const isFullName = (full: string) => sentences.some((sentence) => sentence.includes(full));
  const byFullName = () => people.all.find((known) => isFullName(`${name} ${known}`) || isFullName(`${known} ${name}`));
  return people.find(name) ?? byFullName() ?? name;
}

/** A question under the story's names. A fact that the story does not track is dropped. */
export function askedOf({ holder, fact, asks }: Question, story: ReadStory): Question {
  return { holder: holder.map((name) => personMeant(name, story)), fact: fact && story.cast.facts.find(fact), asks };
}

export async function readQuestion(question: string, story: ReadStory, model: Model): Promise<Question> {
  const messages = guided(model, questionTurn(question, story.cast.facts.all));
  const reading = await askText(model, { messages, typical: TYPICAL.question, ...limitOf(model) });
  const parsed = questionIn(reading);
  if (!parsed) throw new Unparsed("the question's reading is not in the ledger's notation", reading);
  return askedOf(parsed, story);
}
