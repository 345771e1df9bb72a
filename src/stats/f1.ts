import { distinct, sum } from "../base/lists.js";

/** The mean F1 of the classes that occur as gold or as an answer. A null answer misses its gold, and is no class. */
export function macroF1(results: readonly { gold: string; answer: string | null }[]): number | null {
  const classes = distinct(results.flatMap(({ gold, answer }) => (answer === null ? [gold] : [gold, answer])));
  const scores = classes.map((label) => {
    const golds = results.filter(({ gold }) => gold === label);
    const hits = golds.filter(({ answer }) => answer === label).length;
    return (2 * hits) / (golds.length + results.filter(({ answer }) => answer === label).length);
  });
  return classes.length > 0 ? sum(scores) / classes.length : null;
}
