import { sampleStandardDeviation } from "simple-statistics";
import { range } from "../base/lists.js";
import { pick, type Random } from "../base/random.js";

const Z = 1.959964;

/** Half the width of a 95% interval: 1.96 standard errors, from drawing whole stories anew. */
export function bootstrapMargin<T>(
  stories: readonly (readonly T[])[],
  statistic: (values: T[]) => number | null,
  random: Random,
  draws = 200,
): number | null {
  if (stories.length < 2) return null;
  const values = range(draws).flatMap(() => statistic(stories.flatMap(() => pick(stories, random))) ?? []);
  return values.length < 2 ? null : Z * sampleStandardDeviation(values);
}
