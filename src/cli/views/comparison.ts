import { distinct, groupBy } from "../../base/lists.js";
import { counted, percent, pValue } from "../../base/text.js";
import { type ComparedCell, type Comparison, measuresIn, unevenBenchmarks } from "../../evaluation/compare.js";
import { signed } from "../../evaluation/comparison-formats.js";
import { table } from "../table.js";
import { intervalText } from "./figures.js";

function testOf({ against, isBaseline }: ComparedCell): (string | number)[] {
  if (!against) return [isBaseline ? "baseline" : "no baseline"];
  const { difference, interval, wins, losses, paired, dropped, p, correctedP } = against;
  const gap = difference === null ? "no shared items" : `${signed(difference)} ${intervalText(interval, signed)}`;
  return [gap, paired, dropped, wins, losses, pValue(p), pValue(correctedP)];
}

export function comparisonText({ cells, tests }: Comparison): string {
  // What all cells share goes in the title.
  const varying = (["run", "model"] as const).filter((part) => distinct(cells.map((cell) => cell[part])).length > 1);
  const tested = ["difference [95%]", "paired", "dropped", "won", "lost", "p", "corrected"];
  const blocks = [...groupBy(cells, ({ benchmark }) => benchmark)].map(([benchmark, group]) => {
    const measures = measuresIn(group);
    const header = [...varying, "method", "accuracy [95%]", ...measures, ...tested];
    const rows = group.map((cell) => [
      ...varying.map((part) => cell[part]),
      cell.method,
      `${percent(cell.accuracy).padStart(5)} ${intervalText(cell.interval)}`,
      ...measures.map((name) => percent(cell.measures[name])),
      ...testOf(cell),
    ]);
    return `${benchmark}${varying.includes("model") ? "" : `, ${group[0]?.model}`}\n${table(header, rows)}`;
  });
  const legend = `Differences are in points, on the items that both sides scored. p is from a sign-flip test by story;\ncorrected is by Holm's method, for ${counted(tests, "test")}.`;
  return [...blocks, legend].join("\n\n");
}

export function comparisonWarnings(comparison: Comparison): string[] {
  const { cells, tests } = comparison;
  const uneven = unevenBenchmarks(comparison).map(
    (name) => `the runs differ in their items of ${name}, or in the order of choices`,
  );
  const untested = cells
    .filter(({ against, isBaseline }) => !against && !isBaseline)
    .map(
      ({ method, benchmark, run }) =>
        `${method} on ${benchmark} (run ${run}) has no baseline with the same model and settings`,
    );
  const incomplete = distinct(cells.filter(({ complete }) => !complete).map(({ run }) => `run ${run} is incomplete`));
  const dropped = cells.flatMap(({ benchmark, method, against }) =>
    against?.dropped
      ? `${method} on ${benchmark}: dropped ${counted(against.dropped, "item")} that only one side scored`
      : [],
  );
  return [
    ...incomplete,
    ...uneven,
    ...untested,
    ...dropped,
    ...(tests === 0 ? ["no two cells share a benchmark's items, so nothing was tested"] : []),
  ];
}
