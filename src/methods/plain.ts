import { askText } from "../models/ask.js";
import { assistant, type Message } from "../models/model.js";
import type { Problem } from "../problems/problem.js";
import type { Method } from "./method.js";
import { choicesIn, finalAnswer, personaOf, questionOf, rulesOf, storyOf, turn } from "./prompt-parts.js";

/** The problem, with no word on how to answer it. Training rows have the same. */
export const plainTurn = (problem: Problem): Message =>
  turn(personaOf(problem), rulesOf(problem), storyOf(problem), questionOf(problem));

/** A training target. */
export const plainReply = (answer: string, reason?: string): Message =>
  assistant([reason?.trim(), `Answer: ${answer}`].filter(Boolean).join("\n"));

/** No method prompt: a tuned model replies as it was taught to. A reply that gives no choice gets a last turn. */
export const plainMethod: Method = async (problem, model) => {
  const asked = plainTurn(problem);
  const reason = await askText(model, { messages: [asked] });
  const stated = problem.choices && choicesIn(reason, problem);
  return { answer: stated ?? (await finalAnswer(problem, [asked, assistant(reason)], model)), reason };
};
