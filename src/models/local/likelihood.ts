import type { Token } from "node-llama-cpp";
import { sum } from "../../base/lists.js";
import { NEGLIGIBLE, type Sampler } from "./sampler.js";

function sharedLength(one: readonly Token[], other: readonly Token[]): number {
  const differs = one.findIndex((token, index) => token !== other[index]);
  return differs < 0 ? one.length : differs;
}

/** Which ending has the highest mean log-probability after the prompt, and how many tokens that took to score. */
export async function likeliestOf(
  sampler: Sampler,
  prompt: readonly Token[],
  endings: readonly Token[][],
): Promise<{ best: number; scored: number }> {
  const means: number[] = [];
  let scored = 0;
  let last: readonly Token[] = [];
  let odds: ReadonlyMap<Token, number>[] = [];
  for (const ending of endings) {
    // Choices often start alike. What is known after that start serves for the token where they part, too.
    odds = odds.slice(0, Math.min(sharedLength(ending, last) + 1, ending.length));
    const missing = ending.length - odds.length;
    if (missing > 0) odds.push(...(await sampler.probabilities([...prompt, ...ending.slice(0, -1)], missing)));
    means.push(sum(ending.map((token, index) => Math.log(odds[index]?.get(token) ?? NEGLIGIBLE))) / ending.length);
    scored += missing;
    last = ending;
  }
  return { best: means.indexOf(Math.max(...means)), scored };
}
