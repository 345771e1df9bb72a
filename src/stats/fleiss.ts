import { groupBy, sum } from "../base/lists.js";

/**
 * Fleiss' kappa, from each subject's ratings. Subjects may differ in their number of raters, and weigh the same; one
 * with a single rating is left out. Null where none is left, or all ratings are one and the same.
 */
export function fleissKappa(subjects: readonly (readonly number[])[]): number | null {
  const rated = subjects.filter(({ length }) => length > 1);
  const shares = new Map<number, number>();
  let observed = 0;
  for (const ratings of rated) {
    const raters = ratings.length;
    for (const [category, { length: alike }] of groupBy(ratings, (rating) => rating)) {
      observed += (alike * (alike - 1)) / (raters * (raters - 1)) / rated.length;
      shares.set(category, (shares.get(category) ?? 0) + alike / raters / rated.length);
    }
  }
  if (shares.size < 2) return null;
  const byChance = sum([...shares.values()].map((share) => share ** 2));
  return (observed - byChance) / (1 - byChance);
}
