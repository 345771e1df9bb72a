import { distinct } from "../../base/lists.js";
import { mentions } from "../../base/text.js";
import { decidingUpdate, updatesOf } from "../../beliefs/engine.js";
import { nameOf, traceOf } from "../../beliefs/trace.js";
import { askAnswer, askLikeliest } from "../../models/ask.js";
import { type Message, type Model, user } from "../../models/model.js";
import { choiceNamed } from "../../models/resolve.js";
import type { Answer, Problem } from "../../problems/problem.js";
import type { Method } from "../method.js";
import { answerAlone, answerTo, personaOf, questionOf } from "../prompt-parts.js";
import { type Book, bookOf } from "./book.js";
import { ANSWER_FROM_VIEW } from "./guide.js";
import type { Note, Question } from "./notation.js";
import { guided, isTuned, type ReadStory, readQuestion, readStory } from "./reading.js";
import { doubtStep, viewTurn } from "./steps.js";
import { isYesOrNo, verdictOn, YES_OR_NO } from "./verdict.js";
import { type View, viewOf } from "./view.js";

const LONGEST_ANSWER = 40;

const asked = (model: Model, { content }: Message, persona?: string): Message[] =>
  guided(model, user([!isTuned(model) && ANSWER_FROM_VIEW, persona, content].filter(Boolean).join("\n")));

/** The story's events. Where only an action shows whether the asked person noticed a change, the model says which. */
async function settledBook(story: ReadStory, { holder }: Question, model: Model): Promise<Book> {
  const known = story.cast.people.all;
  const lastChange = story.notes.findLastIndex((notes) => notes.some(({ verb }) => verb === "sets"));
  const told = story.sentences.slice(0, lastChange + 1).join(" ");
  const onlookers = holder.filter((person) => !known.includes(person) && mentions(told, person));
  const keeping = { world: story.world, onlookers };
  const book = bookOf(story.notes, keeping);
  const doubt = book.doubts.findLast(({ person }) => holder.includes(person));
  if (!doubt) return book;
  const { turn, replies } = doubtStep(story.sentences, doubt);
  const noticed = (await askLikeliest(model, { messages: asked(model, turn) }, replies)) === replies[1];
  const ruling: Note = { verb: noticed ? "sees" : "misses", people: [doubt.person], fact: doubt.change.fact };
  const notes = story.notes.map((own, index) => (index + 1 === doubt.sentence ? [ruling, ...own] : own));
  return bookOf(notes, keeping);
}

function chooseFrom(view: View, problem: Problem, model: Model): Promise<string> {
  const { question, choices, answerForm } = problem;
  const put = answerForm ? `${questionOf(problem)}\n${answerAlone(problem)}` : question;
  const messages = asked(model, viewTurn(view, put), personaOf(problem));
  if (answerForm) return answerTo(problem, messages, model);
  if (choices) return askLikeliest(model, { messages }, choices);
  return askAnswer(model, { messages, maxTokens: isTuned(model) ? LONGEST_ANSWER : undefined });
}

/** All that follows the reading: the engine's answer or, where that is no choice, one call on the chain's view. */
export async function answerFrom(
  story: ReadStory,
  question: Question,
  problem: Problem,
  model: Model,
): Promise<Answer> {
  const { sentences, readings } = story;
  const { holder, fact, asks } = question;
  const book = await settledBook(story, question, model);
  const updates = updatesOf(book.events);
  const time = asks === "first" ? "beginning" : undefined;
  const decided = fact === undefined ? undefined : decidingUpdate(updates, { holder, fact, time });

  const choices = problem.choices ?? (isYesOrNo(question) && !problem.answerForm ? YES_OR_NO : undefined);
  const value = problem.answerForm ? undefined : verdictOn(question, updates);
  const answer =
    (value !== undefined && choices ? choiceNamed(value, choices) : value) ??
    (await chooseFrom(viewOf(sentences, book, updates, question), { ...problem, choices }, model));

  if (fact === undefined) {
    const reason = `No tracked fact fits, so the answer comes from what reached ${nameOf(holder)}.`;
    return { answer, reason, readings, fellBack: true };
  }
  const chains = [...distinct(holder).map((person) => [person]), ...(holder.length > 1 ? [holder] : [])];
  const reason = decided
    ? `For ${nameOf(holder)}, ${fact} = ${decided.value}, by sentence ${decided.sentence}: ${sentences[decided.sentence - 1]}`
    : `Nothing about ${fact} reached ${nameOf(holder)}.`;
  const trace = traceOf(book.events, [[], ...chains], sentences.length, [fact]);
  return { answer, reason, trace, readings, decidedBy: decided?.sentence, fellBack: false };
}

/** The model only reads; the belief engine does the nesting. */
export const ledger: Method = async (problem, model) => {
  const story = await readStory(problem, model);
  return answerFrom(story, await readQuestion(problem.question, story, model), problem, model);
};
