import type { Measured } from "../lab/lab.js";

/** The paper gives BigToM's false-belief half a column of its own. */
export const withFalseBelief = (cells: readonly Measured[]): Measured[] =>
  cells.flatMap((cell) => {
    if (cell.benchmark !== "bigtom") return cell;
    return [
      cell,
      { ...cell, benchmark: "bigtom false", results: cell.results.filter(({ tags }) => tags.belief === "false") },
    ];
  });
