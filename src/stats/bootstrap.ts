import { sampleStandardDeviation } from "simple-statistics";
import { range } from "../base/lists.js";
import { pick, type Random } from "../base/random.js";
import { type Interval, Z } from "./intervals.js";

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

/** A 95% interval for a kappa. Null where the draws vary by no more than rounding, which says nothing of its error. */
export function kappaInterval<T>(
  stories: readonly (readonly T[])[],
  kappaOf: (values: T[]) => number | null,
  random: Random,
): Interval | null {
  const kappa = kappaOf(stories.flat());
  if (kappa === null) return null;
  const margin = bootstrapMargin(stories, kappaOf, random) ?? 0;
  return margin > 1e-9 ? [Math.max(-1, kappa - margin), Math.min(1, kappa + margin)] : null;
}
