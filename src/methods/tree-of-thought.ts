import { z } from "zod";
import { askJson } from "../models/ask.js";
import { assistant, type Message } from "../models/model.js";
import { numberedLines } from "../problems/sentences.js";
import type { Method } from "./method.js";
import { finalAnswer, personaOf, questionOf, rulesOf, storyOf, textUpTo, turn } from "./prompt-parts.js";

// The R-CHAR paper names this baseline with no settings.
const BREADTH = 3;
const DEPTH = 2;

const PROPOSE = `Do not answer yet. Propose ${BREADTH} different next steps of reasoning towards the answer, of a sentence or two each.
Reply in JSON with one key, "thoughts": the list of the ${BREADTH}.`;

const RATE = `Rate each of those steps from 1 (wrong or useless) to 5 (sound, and sure to help).
Reply in JSON with one key, "ratings": the list of the ${BREADTH} numbers, in order.`;

const Proposals = z.object({ thoughts: z.array(textUpTo(240)).length(BREADTH) });
const Ratings = z.object({ ratings: z.array(z.int().min(1).max(5)).length(BREADTH) });

/** Tree of Thoughts (Yao et al., 2023): at each depth it proposes thoughts, rates them, and keeps the best. */
export const treeOfThought: Method = async (problem, model) => {
  const path: string[] = [];
  const asking = (task: string): Message =>
    turn(
      personaOf(problem),
      rulesOf(problem),
      storyOf(problem),
      questionOf(problem),
      path.length > 0 && `Reasoning so far:\n${numberedLines(path)}`,
      task,
    );
  while (path.length < DEPTH) {
    const proposals = await askJson(model, { messages: [asking(PROPOSE)] }, Proposals);
    const messages = [asking(PROPOSE), assistant(proposals.text), turn(RATE)];
    const { ratings } = (await askJson(model, { messages }, Ratings)).value;
    path.push(proposals.value.thoughts[ratings.indexOf(Math.max(...ratings))] ?? "");
  }
  const reason = numberedLines(path);
  const opening = turn(personaOf(problem), rulesOf(problem), storyOf(problem), questionOf(problem), "Reason first.");
  return { answer: await finalAnswer(problem, [opening, assistant(reason)], model), reason };
};
