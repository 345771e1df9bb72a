import { z } from "zod";
import { askJson, askText } from "../models/ask.js";
import { assistant } from "../models/model.js";
import type { Method } from "./method.js";
import { finalAnswer, personaOf, questionOf, rulesOf, storyOf, textUpTo, turn } from "./prompt-parts.js";

// The R-CHAR paper names this baseline with no settings.
const MOST_REVISIONS = 2;

const DRAFT = "Draft an answer, and give your reasons in a few sentences.";

const CRITIQUE = `Check your latest draft against the story and the question. Reply in JSON with these keys:
"critique": what is wrong with it, if anything
"flawed": true if it must change, or else false`;

const REVISE = "Write the draft again, with those flaws mended.";

const Critique = z.object({ critique: textUpTo(300), flawed: z.boolean() });

/** Self-Refine (Madaan et al., 2023): drafts, then critiques and revises until the critique finds nothing. */
export const selfCorrection: Method = async (problem, model) => {
  const conversation = [turn(personaOf(problem), rulesOf(problem), storyOf(problem), questionOf(problem), DRAFT)];
  const write = async () => {
    const text = await askText(model, { messages: [...conversation] });
    conversation.push(assistant(text));
    return text;
  };
  let draft = await write();
  for (let revision = 0; revision < MOST_REVISIONS; revision++) {
    const { value, text } = await askJson(model, { messages: [...conversation, turn(CRITIQUE)] }, Critique);
    if (!value.flawed) break;
    conversation.push(turn(CRITIQUE), assistant(text), turn(REVISE));
    draft = await write();
  }
  return { answer: await finalAnswer(problem, conversation, model), reason: draft };
};
