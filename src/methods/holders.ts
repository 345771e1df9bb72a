import { z } from "zod";
import type { Holder } from "../beliefs/events.js";
import { askJson } from "../models/ask.js";
import type { Model } from "../models/model.js";
import type { Problem } from "../problems/problem.js";
import { listUpTo, Name, storyOf, turn } from "./prompt-parts.js";

// It gives no example names: small models copy them.
const FIND_HOLDERS = `Do not answer the question. Say whose mind it is about, as JSON with one key, "holders": a list of people, named as the story names them.
- On what one person believes, wants, feels or will do: that person.
- On what one person thinks of another's mind, and so on: each of them, the outermost thinker first.
- On the facts, now or earlier: nobody, even if the question names someone.`;

const Holders = z.object({ holders: listUpTo(8, Name) });

/** Whose belief the question asks for. Every method makes the same call, so a run pays for it once. */
export async function holdersOf(problem: Problem, model: Model): Promise<Holder> {
  const messages = [turn(storyOf(problem), `Question: ${problem.question}`, FIND_HOLDERS)];
  const { value } = await askJson(model, { messages }, Holders);
  return value.holders.flatMap((name) => name.trim() || []);
}
