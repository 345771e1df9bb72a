// Tables, charts and claims from what was measured.
import { distinct, groupBy, sum } from "../../base/lists.js";
import { meanOrNull } from "../../benchmarks/benchmark.js";
import type { Mark, Plot } from "../../charts/plot.js";
import { byStory, perItem, summaryOf } from "../../evaluation/summary.js";
import type { Interval } from "../../stats/intervals.js";
import type { Measured, Result } from "../lab/lab.js";
import type { Claim, Table } from "../study.js";

/** A system's results on a benchmark, or on some part of one. */
export type Part = Pick<Measured, "system" | "benchmark" | "results">;

export const ACCURACY = "Score (%), with 95% intervals";

export const fixed = (value: number | null | undefined, digits = 1): string => value?.toFixed(digits) ?? "–";

export const points = (share: number | null | undefined): string =>
  fixed(typeof share === "number" ? 100 * share : null);

export const bracketed = (interval: Interval | null, format = points): string =>
  interval ? ` [${format(interval[0])}, ${format(interval[1])}]` : "";

export const meanTokens = (results: readonly Result[]) => meanOrNull(results.map(({ tokens }) => tokens.output));

/** Joins the parts of one name. An item that several of them hold counts once, at its mean. */
export const merged = (parts: readonly Part[]): Part[] =>
  [...groupBy(parts, ({ system, benchmark }) => `${system}\n${benchmark}`).values()].map((same) => ({
    ...(same[0] as Part),
    results: same.flatMap(({ results }, index) =>
      results.map((result) => ({ ...result, repeat: result.repeat * same.length + index })),
    ),
  }));

/** Each system's results over all its benchmarks. */
export const resultsOf = (parts: readonly Part[], system: string): Result[] =>
  merged(parts.filter((part) => part.system === system)).flatMap(({ benchmark, results }) =>
    results.map((result) => ({ ...result, item: `${benchmark}\n${result.item}` })),
  );

export function scoreText(results: readonly Result[]): string {
  const { accuracy, interval } = summaryOf(results);
  return accuracy === null ? "–" : `${points(accuracy)}${bracketed(interval)}, n = ${perItem(results).length}`;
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

/** Paired on the items that both sides have. */
export function pairedClaim(
  claim: string,
  ours: readonly Result[],
  theirs: readonly Result[],
  measure = (difference: number) => difference,
): Claim {
  const others = new Map(perItem(theirs).map(({ item, score }) => [item, score]));
  const pairs = perItem(ours).flatMap(({ item, storyKey, score }) => {
    const other = others.get(item);
    return other === undefined ? [] : { storyKey, score: measure(score - other) };
  });
  return { claim, differences: byStory(pairs) };
}

/** On each benchmark that `ours` has, that it beats each of the others. */
export const beats = (parts: readonly Part[], ours: string, others: readonly string[]): Claim[] =>
  [...groupBy(parts, ({ benchmark }) => benchmark)].flatMap(([benchmark, own]) =>
    others.map((other) =>
      pairedClaim(`${ours} beats ${other} on ${benchmark}`, resultsOf(own, ours), resultsOf(own, other)),
    ),
  );

/** Each system's results by a measure. `tops` are the bins' highest values; the last bin has none. */
export function binned(parts: readonly Part[], tops: readonly number[], measure: (result: Result) => number): Part[] {
  return distinct(parts.map(({ system }) => system)).flatMap((system) => {
    const results = resultsOf(parts, system);
    return [...tops, Infinity].map((top, index) => {
      const bottom = tops[index - 1];
      const isIn = (value: number) => value > (bottom ?? -Infinity) && value <= top;
      const benchmark =
        bottom === undefined ? `up to ${top}` : top < Infinity ? `${bottom} to ${top}` : `over ${bottom}`;
      return { system, benchmark, results: results.filter((result) => isIn(measure(result))) };
    });
  });
}
