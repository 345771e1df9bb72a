// Tables and charts of what was measured.
import { distinct, groupBy, sum } from "../../base/lists.js";
import { percent } from "../../base/text.js";
import type { Mark, Plot } from "../../charts/plot.js";
import { perItem, summaryOf } from "../../evaluation/summary.js";
import type { Interval } from "../../stats/intervals.js";
import type { Measured, Result } from "../lab/lab.js";
import type { Table } from "../study.js";
import { merged, type Part } from "./parts.js";

export const ACCURACY = "Score (%), with 95% intervals";

export const fixed = (value: number | null | undefined, digits = 1): string => value?.toFixed(digits) ?? "–";

export const bracketed = (interval: Interval | null, format = percent): string =>
  interval ? ` [${format(interval[0])}, ${format(interval[1])}]` : "";

export function scoreText(results: readonly Result[]): string {
  const { accuracy, interval } = summaryOf(results);
  return accuracy === null ? "–" : `${percent(accuracy)}${bracketed(interval)}, n = ${perItem(results).length}`;
}

/** A row for each system, and a column for each benchmark. */
export function gridOf(title: string, parts: readonly Part[], textOf = scoreText): Table {
  const columns = distinct(parts.map(({ benchmark }) => benchmark));
  const rows = [...groupBy(merged(parts), ({ system }) => system)].map(([system, own]) => [
    system,
    ...columns.map((column) => textOf(own.find(({ benchmark }) => benchmark === column)?.results ?? [])),
  ]);
  return { title, header: ["system", ...columns], rows };
}

export const scoreTable = (parts: readonly Part[], title = "Score"): Table =>
  gridOf(`${title}, in %, with 95% intervals by story`, parts);

export function costTable(cells: readonly Measured[]): Table {
  const rows = [...groupBy(cells, ({ system }) => system)].map(([system, own]) => {
    const total = (of: (cell: Measured) => number) => sum(own.map(of));
    const counts = [total(({ n }) => n), total(({ unparsed }) => unparsed), total(({ calls }) => calls)];
    return [system, ...counts, total(({ tokens }) => tokens.input), total(({ tokens }) => tokens.output)];
  });
  return { title: "Cost", header: ["system", "results", "unparsed", "calls", "tokens in", "tokens out"], rows };
}

/** Drawn in %. */
export const shareMark = (series: string, x: Mark["x"], share: number | null, interval: Interval | null): Mark => ({
  ...{ series, x, y: share === null ? null : 100 * share },
  interval: interval && [100 * interval[0], 100 * interval[1]],
});

export function scoreMark(series: string, x: Mark["x"], results: readonly Result[]): Mark {
  const { accuracy, interval } = summaryOf(results);
  return shareMark(series, x, accuracy, interval);
}

export const scoreBars = (title: string, parts: readonly Part[], x?: string): Plot => ({
  ...{ kind: "bars", title, x, y: ACCURACY },
  marks: merged(parts).map(({ system, benchmark, results }) => scoreMark(system, benchmark, results)),
});
