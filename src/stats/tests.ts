import { errorFunction } from "simple-statistics";
import { sum } from "../base/lists.js";
import type { Clusters } from "./intervals.js";

/** Past this much work the sum is as good as normal. */
const MOST_STEPS = 3e6;
/** Differences are counted in whole units, so that equal sums are equal. It divides by every number up to 16. */
const UNIT = 720_720;

function normalP(totals: readonly number[]): number {
  const z = Math.abs(sum(totals)) / Math.sqrt(sum(totals.map((total) => total ** 2)));
  return Math.min(1, 1 - errorFunction(z / Math.SQRT2));
}

/**
 * The two-sided p of paired differences: how often flipping the signs of whole stories gives a sum as far from 0.
 * With one right-or-wrong item a story, it is McNemar's exact test.
 */
export function signFlipTest(clusters: Clusters): number {
  const totals = clusters.map((values) => Math.round(sum(values) * UNIT)).filter((total) => total !== 0);
  let chances = new Map([[0, 1]]);
  let steps = 0;
  for (const total of totals) {
    steps += chances.size;
    if (steps > MOST_STEPS) return normalP(totals);
    const next = new Map<number, number>();
    for (const [partial, chance] of chances) {
      for (const flipped of [partial + total, partial - total])
        next.set(flipped, (next.get(flipped) ?? 0) + chance / 2);
    }
    chances = next;
  }
  const observed = Math.abs(sum(totals));
  return Math.min(1, sum([...chances].filter(([total]) => Math.abs(total) >= observed).map(([, chance]) => chance)));
}

/** Holm's correction for making several tests, in the order given. */
export function holm(ps: readonly number[]): number[] {
  const ascending = ps.map((p, index) => ({ p, index })).sort((one, other) => one.p - other.p);
  const corrected: number[] = [];
  let floor = 0;
  for (const [rank, { p, index }] of ascending.entries()) {
    floor = Math.max(floor, Math.min(1, p * (ps.length - rank)));
    corrected[index] = floor;
  }
  return corrected;
}
