import { sampleCorrelation, sampleStandardDeviation } from "simple-statistics";
import { groupBy, sum } from "../base/lists.js";

export type Pair = readonly [one: number, other: number];

/** Cohen's kappa with quadratic weights. Null where both raters give one and the same score throughout. */
export function weightedKappa(pairs: readonly Pair[]): number | null {
  const marginOf = (rater: 0 | 1) => [...groupBy(pairs, (pair) => pair[rater])];
  const [ones, others] = [marginOf(0), marginOf(1)];
  const observed = sum(pairs.map(([one, other]) => (one - other) ** 2));
  const byChance = sum(
    ones.flatMap(([one, those]) => others.map(([other, these]) => those.length * these.length * (one - other) ** 2)),
  );
  return byChance > 0 ? 1 - (observed * pairs.length) / byChance : null;
}

/** Pearson's r. Null where either side does not vary. */
export function correlation(pairs: readonly Pair[]): number | null {
  const [ones, others] = [pairs.map(([one]) => one), pairs.map(([, other]) => other)];
  const varies = (values: number[]) => values.length > 1 && sampleStandardDeviation(values) > 1e-9;
  return varies(ones) && varies(others) ? sampleCorrelation(ones, others) : null;
}
