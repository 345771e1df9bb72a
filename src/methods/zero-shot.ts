import type { Method } from "./method.js";
import { answerAlone, answerTo, personaOf, questionOf, rulesOf, storyOf, turn } from "./prompt-parts.js";

/** Asks for the answer alone. */
export const zeroShot: Method = async (problem, model) => {
  const asked = turn(personaOf(problem), rulesOf(problem), storyOf(problem), questionOf(problem), answerAlone(problem));
  return { answer: await answerTo(problem, [asked], model) };
};
