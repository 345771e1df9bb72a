import { percent, pValue } from "../../base/text.js";
import { meanOrNull } from "../../benchmarks/benchmark.js";
import { differenceInterval, type Interval, measuredInterval } from "../../stats/intervals.js";
import { holm, signFlipTest } from "../../stats/tests.js";
import type { Claim, Table } from "../study.js";
import { bracketed } from "./figures.js";

const LEVEL = 0.05;

export interface Verdict {
  claim: string;
  /** "not shown" is no evidence that the effect is absent. "untested" had no pairs. */
  verdict: "held" | "reversed" | "not shown" | "untested";
  pairs: number;
  difference: number | null;
  interval: Interval | null;
  /** By Holm's method, over the study's tested claims. */
  correctedP: number | null;
}

export function verdictsOf(claims: readonly Claim[]): Verdict[] {
  const tested = claims.filter(({ differences }) => differences.length > 0);
  const corrected = holm(tested.map(({ differences }) => signFlipTest(differences)));
  return claims.map((one) => {
    const { claim, differences, isMeasured } = one;
    const correctedP = corrected[tested.indexOf(one)] ?? null;
    const difference = meanOrNull(differences.flat());
    const found = (difference ?? 0) > 0 ? "held" : "reversed";
    const verdict = correctedP === null ? "untested" : correctedP < LEVEL ? found : "not shown";
    const interval = isMeasured ? measuredInterval(differences.flat()) : differenceInterval(differences);
    return { claim, verdict, pairs: differences.flat().length, difference, interval, correctedP };
  });
}

export const verdictTable = (verdicts: readonly Verdict[]): Table => ({
  title: "Claims",
  header: ["claim", "verdict", "pairs", "difference (points)", "corrected p"],
  rows: verdicts.map(({ claim, verdict, pairs, difference, interval, correctedP }) => [
    ...[claim, verdict, pairs],
    percent(difference) + bracketed(interval),
    pValue(correctedP),
  ]),
});
