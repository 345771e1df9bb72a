import { askText } from "../models/ask.js";
import { assistant } from "../models/model.js";
import type { Method } from "./method.js";
import { finalAnswer, personaOf, questionOf, rulesOf, storyOf, turn } from "./prompt-parts.js";

const THINK_FIRST = "Work through the story step by step, and only then say what the answer is.";

/** Chain of thought: reasons in free text, then gives the answer in a turn of its own. */
export const cot: Method = async (problem, model) => {
  const asked = turn(personaOf(problem), rulesOf(problem), storyOf(problem), questionOf(problem), THINK_FIRST);
  const reason = await askText(model, { messages: [asked] });
  return { answer: await finalAnswer(problem, [asked, assistant(reason)], model), reason };
};
