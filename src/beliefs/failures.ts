import { FIELDS, type RuleTable, totalOf, totalsBy } from "./rules.js";

/** Shares from 0 to 1, all 0 for a true trace. Null where the table has no such update. */
export interface Failures {
  /** Of hidden moves of a thing that the holder had a belief about, those that the belief followed. */
  egocentric: number | null;
  /** The same, for things that the holder had no belief about. */
  egocentricFirst: number | null;
  /** Of all updates, those that must change for one rule to hold for every fact. */
  asymmetry: number | null;
  /** The same, for one rule to hold at every step. */
  temporal: number | null;
}

/**
 * Σ |N − n·p| / (2 ΣN): n is the total of a cell's row, and p the share of its outcome in that row pooled over the axis.
 * A row's differences sum to 0, so the positive ones are half of the sum, and empty cells need no visit.
 */
export function spread(table: RuleTable, axis: "fact" | "step"): number | null {
  const without = (...dropped: string[]) =>
    totalsBy(
      table,
      FIELDS.filter((field) => !dropped.includes(field)),
    );
  const [rows, pooledCells, pooledRows] = [without("current"), without(axis), without(axis, "current")];
  const excess = without().rows.reduce((sum, cell) => {
    const expected = (rows.rowOf(cell).count * pooledCells.rowOf(cell).count) / pooledRows.rowOf(cell).count;
    return sum + Math.max(0, cell.count - expected);
  }, 0);
  return table.length > 0 ? excess / totalOf(table) : null;
}

const shareFollowing = (hidden: RuleTable): number | null =>
  hidden.length > 0 ? totalOf(hidden.filter(({ shown, current }) => current === shown)) / totalOf(hidden) : null;

/** Measures the three ways in which learned update rules fail. Only steps that show the fact count. */
export function failuresOf(table: RuleTable): Failures {
  const updates = table.filter(({ shown, count }) => shown !== null && count > 0);
  const hidden = updates.filter(({ seen, shown, prior }) => !seen && shown !== prior);
  return {
    egocentric: shareFollowing(hidden.filter(({ prior }) => prior !== null)),
    egocentricFirst: shareFollowing(hidden.filter(({ prior }) => prior === null)),
    asymmetry: spread(updates, "fact"),
    temporal: spread(updates, "step"),
  };
}
