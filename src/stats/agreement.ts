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
  const centred = (side: 0 | 1) => {
    const mean = sum(pairs.map((pair) => pair[side])) / pairs.length;
    return pairs.map((pair) => pair[side] - mean);
  };
  const dot = (one: number[], other: number[]) => sum(one.map((value, at) => value * (other[at] ?? 0)));
  const [ones, others] = [centred(0), centred(1)];
  const scale = Math.sqrt(dot(ones, ones) * dot(others, others));
  return scale > 1e-9 ? dot(ones, others) / scale : null;
}
