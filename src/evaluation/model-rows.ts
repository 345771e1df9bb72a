import { csvOf } from "../base/csv.js";
import { distinct } from "../base/lists.js";
import { readModelRun } from "./model-run.js";

type Row = Record<string, unknown>;

/** A row for each result of a probe, a judge or an audit's reading: its label, and its output or failure. */
export async function modelRows(run: string, kind: string, store?: string): Promise<Row[]> {
  const { results } = await readModelRun<Row, Row>(run, kind, store);
  return results.map(({ label, output, failure }) => ({ ...label, ...output, ...(failure && { failure }) }));
}

export function rowLines(rows: readonly Row[], format: "jsonl" | "csv"): string[] {
  if (format === "jsonl") return rows.map((row) => `${JSON.stringify(row)}\n`);
  const columns = distinct(rows.flatMap(Object.keys));
  return [csvOf([columns, ...rows.map((row) => columns.map((column) => row[column]))])];
}
