import { csvOf } from "../base/csv.js";
import { type Reading, readResults } from "./stored.js";

const COLUMNS = [
  "item",
  "benchmark",
  "model",
  "method",
  "repeat",
  "status",
  "answer",
  "gold",
  "score",
  "cause",
  "storyKey",
  "calls",
  "seconds",
] as const;

/** A run's results as lines of a file. JSON Lines also has the reasons and traces. */
export function* exportLines(run: string, format: "jsonl" | "csv", reading: Reading): Iterable<string> {
  if (format === "jsonl") {
    for (const row of readResults(run, reading)) yield `${JSON.stringify(row)}\n`;
    return;
  }
  const tags = new Set<string>();
  for (const row of readResults(run, reading)) for (const tag of Object.keys(row.tags)) tags.add(tag);
  yield csvOf([[...COLUMNS, "inputTokens", "outputTokens", ...[...tags].map((tag) => `tag.${tag}`)]]);
  for (const row of readResults(run, reading)) {
    const tagged = [...tags].map((tag) => (Object.hasOwn(row.tags, tag) ? row.tags[tag] : ""));
    yield csvOf([[...COLUMNS.map((column) => row[column]), row.tokens.input, row.tokens.output, ...tagged]]);
  }
}
