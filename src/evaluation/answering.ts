import { isRecord } from "../base/json.js";
import { excerpt, plain } from "../base/text.js";
import type { Scorer } from "../benchmarks/benchmark.js";
import type { Method } from "../methods/method.js";
import { Unparsed } from "../models/faults.js";
import type { Model } from "../models/model.js";
import { resolveChoice } from "../models/resolve.js";
import type { Answer, Item, Problem } from "../problems/problem.js";
import type { Job } from "../runs/runner.js";

export type Outcome =
  | ({ status: "correct" | "wrong"; score: number } & Answer)
  | { status: "unparsed"; score: 0; cause: string; reply: string };

/** A method's answer, resolved to one of the choices. The method gets a copy, so that it cannot change the item. */
export async function answerOf(method: Method, problem: Problem, model: Model): Promise<Answer> {
  const { story, rules, question, choices, persona } = problem;
  const given: unknown = await method({ story, rules, question, choices: choices && [...choices], persona }, model);
  const { answer, reason, trace, earlier, readings, decidedBy, fellBack } = (
    isRecord(given) ? given : { answer: given }
  ) as Partial<Answer>;
  if (typeof answer !== "string") throw new TypeError("the method must return { answer }, with the answer as text");
  const resolved = choices ? resolveChoice(answer, choices) : answer.trim();
  if (!resolved) throw new Unparsed(choices ? "the answer gives no one choice" : "the answer is empty", answer);
  return { answer: resolved, reason, trace, earlier, readings, decidedBy, fellBack };
}

const isGold: Scorer = (answer, { gold, problem }) =>
  problem.choices ? answer === gold : plain(answer) === plain(gold);

/** The job of an evaluation: answer an item by a method, and score it. */
export const answering =
  (method: Method, scorer: Scorer = isGold): Job<Item, Outcome> =>
  async (item, { actor }) => {
    try {
      const answer = await answerOf(method, item.problem, actor);
      const given = await scorer(answer.answer, item);
      const score = typeof given === "boolean" ? Number(given) : given;
      if (typeof score !== "number" || !(score >= 0 && score <= 1)) {
        throw new RangeError(`the scorer gave ${String(given)}, which is not a number from 0 to 1`);
      }
      JSON.stringify(answer); // what cannot be stored fails this item, not the run
      return { status: score === 1 ? "correct" : "wrong", score, ...answer };
    } catch (error) {
      // By name, since a user's method may have its own copy of the package.
      if (!(error instanceof Error && error.name === Unparsed.name)) throw error;
      return { status: "unparsed", score: 0, cause: error.message, reply: excerpt((error as Unparsed).reply, 400) };
    }
  };
