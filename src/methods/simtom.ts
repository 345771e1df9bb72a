import { z } from "zod";
import { askJson } from "../models/ask.js";
import type { Model } from "../models/model.js";
import type { Problem } from "../problems/problem.js";
import { numberedLines, sentencesOf } from "../problems/sentences.js";
import { holdersOf } from "./holders.js";
import type { Method } from "./method.js";
import { NOTHING_KNOWN, PERCEPTION_RULE } from "./perception.js";
import {
  answerAlone,
  answerTo,
  listUpTo,
  personaOf,
  questionOf,
  rulesOf,
  storyOf,
  textUpTo,
  turn,
} from "./prompt-parts.js";
import { zeroShot } from "./zero-shot.js";

const retell = (role: string) =>
  `Retell the story as ${role} knows it. Keep the events and background that ${role} knows of, in their order and in the story's words. Leave out everything else, even a mention that ${role} missed it.
Reply in JSON with one key, "events": the list of the sentences that you keep.`;

async function eventsKnownTo(role: string, problem: Problem, model: Model): Promise<string[]> {
  const { sentences } = sentencesOf(problem.story);
  const longest = sentences.reduce((most, { length }) => Math.max(most, length), 0);
  const Known = z.object({ events: listUpTo(sentences.length + 2, textUpTo(longest + 60)) });
  const messages = [turn(PERCEPTION_RULE, rulesOf(problem), storyOf(problem), retell(role))];
  return (await askJson(model, { messages }, Known)).value.events;
}

/** SimToM (Wilf et al., 2024): retells the story as the person knows it, then answers from that alone. */
export const simtom: Method = async (problem, model) => {
  const [role] = await holdersOf(problem, model);
  if (!role) return zeroShot(problem, model);
  const known = numberedLines(await eventsKnownTo(role, problem, model)) || NOTHING_KNOWN;
  const view = `You are ${role}. This is all that you know:\n${known}`;
  const asked = turn(personaOf(problem), rulesOf(problem), view, questionOf(problem), answerAlone(problem));
  return { answer: await answerTo(problem, [asked], model), reason: `${role} knows:\n${known}` };
};
